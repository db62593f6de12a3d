package io.sluice.connectors.mariadb;

import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Session;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;

/**
 * Takes a share of a session's work, since the server gives a connection one core. Its statements
 * commit one by one and are not fenced, so it writes only under names that no later attempt uses.
 */
final class SecondConnection implements AutoCloseable {
  private final Session session;
  private final Cancellation cancellation = new Cancellation();
  private final AtomicBoolean taken = new AtomicBoolean();
  private final CompletableFuture<Long> result;

  /** The work begins as soon as there is a connection for it, which may be never. */
  SecondConnection(Session session, ToLongFunction<Session> work) {
    this.session = session;
    this.result =
        CompletableFuture.supplyAsync(
            () ->
                session
                    .database()
                    .withoutTransaction(
                        cancellation, other -> take() ? work.applyAsLong(other) : 0),
            SecondConnection::start);
  }

  /** Whether the work has begun, and has neither ended nor failed. */
  boolean isAtWork() {
    return taken.get() && !result.isDone();
  }

  boolean hasEnded() {
    return taken.get() && result.isDone();
  }

  /** Waits for the work's result. Empty if it has not begun, and then it never will. */
  OptionalLong finish() {
    try {
      return take()
          ? OptionalLong.empty()
          : OptionalLong.of(session.cancellably(cancellation::cancel, result::join));
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** Abandons the work, unless it has ended. */
  @Override
  public void close() {
    if (!take() && !result.isDone()) {
      cancellation.cancel();
    }
  }

  private boolean take() {
    return taken.compareAndSet(false, true);
  }

  private static void start(Runnable work) {
    Thread thread = new Thread(work, "sluice-second-connection");
    thread.setDaemon(true);
    thread.start();
  }
}
