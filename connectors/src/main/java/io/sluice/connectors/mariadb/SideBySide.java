package io.sluice.connectors.mariadb;

import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Session;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs two statements at once, the second on a connection of its own, where it commits. */
final class SideBySide {
  private final Session session;
  private final String second;
  private final Cancellation cancellation = new Cancellation();
  private final AtomicBoolean taken = new AtomicBoolean();

  private SideBySide(Session session, String second) {
    this.session = session;
    this.second = second;
  }

  /** Returns the rows of both. If no other connection comes in time, the session runs both. */
  static long execute(Session session, String first, String second) {
    return new SideBySide(session, second).beside(first);
  }

  private long beside(String first) {
    CompletableFuture<Long> helper = CompletableFuture.supplyAsync(this::help, SideBySide::start);
    try {
      long rows = session.execute(first);
      return rows
          + (take()
              ? session.execute(second)
              : session.cancellably(cancellation::cancel, helper::join));
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    } finally {
      if (!helper.isDone()) {
        cancellation.cancel();
      }
    }
  }

  private long help() {
    return session
        .database()
        .withoutTransaction(
            cancellation,
            other -> {
              other.dialect().workspace().prepareForSets(other);
              return take() ? other.execute(second) : 0;
            });
  }

  private boolean take() {
    return taken.compareAndSet(false, true);
  }

  private static void start(Runnable work) {
    Thread thread = new Thread(work, "sluice-second-half");
    thread.setDaemon(true);
    thread.start();
  }
}
