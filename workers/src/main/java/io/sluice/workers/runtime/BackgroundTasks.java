package io.sluice.workers.runtime;

import io.sluice.core.SluiceException;
import io.sluice.core.Traces;
import io.sluice.workers.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that is done again and again. One that hangs or fails holds up no other. */
final class BackgroundTasks implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BackgroundTasks.class);

  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("chore"));
  private final Set<String> running = ConcurrentHashMap.newKeySet();
  private final Map<String, Problem> problems = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  /** Why a chore failed, and whether that is because a database or the engine is away. */
  record Problem(String message, boolean outage) {}

  /** Runs the chore after each pause, until this is closed. */
  void repeat(String name, Duration pause, Runnable chore) {
    threads.execute(
        () -> {
          try {
            while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
              attempt(name, chore);
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  /** Runs the chore on a thread of its own, unless it is still running from last time. */
  void fork(String name, Runnable chore) {
    if (!running.add(name)) {
      return;
    }
    try {
      threads.execute(
          () -> {
            try {
              attempt(name, chore);
            } finally {
              running.remove(name);
            }
          });
    } catch (RejectedExecutionException closedMeanwhile) {
      running.remove(name);
    }
  }

  /** Why tasks failed last time, by their names. */
  Map<String, Problem> problems() {
    return new TreeMap<>(problems);
  }

  /** Forgets the problems of tasks that are no longer done. */
  void forget(Predicate<String> name) {
    problems.keySet().removeIf(name);
  }

  boolean isClosed() {
    return closed.getCount() == 0;
  }

  @Override
  public void close() {
    closed.countDown();
    threads.shutdown();
    try {
      if (!threads.awaitTermination(2, TimeUnit.SECONDS)) {
        threads.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A problem is logged once, however often it comes back. */
  private void attempt(String name, Runnable chore) {
    try {
      chore.run();
      problems.remove(name);
    } catch (RuntimeException e) {
      Problem problem =
          e instanceof SluiceException known
              ? new Problem(known.getMessage(), known.kind() == SluiceException.Kind.TRANSIENT)
              : new Problem(e.getClass().getSimpleName(), false);
      if (!problem.equals(problems.put(name, problem)) && !isClosed()) {
        log.warn(
            "{}: {}",
            name,
            e instanceof SluiceException ? problem.message() : Traces.withoutMessages(e));
      }
    }
  }
}
