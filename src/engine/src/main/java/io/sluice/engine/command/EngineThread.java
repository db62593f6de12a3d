package io.sluice.engine.command;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Status;
import io.sluice.engine.feel.Expression;
import io.sluice.engine.runtime.Engine;
import io.sluice.engine.runtime.Settings;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that boots the engine, runs each call in turn, and wakes for its deadlines. */
public final class EngineThread {
  private static final Logger LOG = LoggerFactory.getLogger(EngineThread.class);

  /** Deadlines go by the wall clock, which can jump, as when a laptop wakes. */
  private static final long LONGEST_SLEEP_MILLIS = 1_000;

  private record Call(Consumer<Engine> work, Consumer<Status> onFailure) {}

  private final JobPolls polls = new JobPolls();
  private final AwaitedResults results = new AwaitedResults();
  private final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
  private final Thread thread;
  private boolean running = true;
  private @Nullable Status refusal;
  private volatile @Nullable Engine booted;

  public EngineThread(Path database, Settings settings) {
    thread = new Thread(() -> live(database, settings), "sluice-engine");
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  /** For work on this thread only. */
  JobPolls polls() {
    return polls;
  }

  /** For work on this thread only. */
  AwaitedResults results() {
    return results;
  }

  /** None until the engine has booted. */
  public Map<Long, String> incidentsWithin(long instanceKey) {
    Engine engine = booted;
    return engine == null ? Map.of() : engine.incidents().within(instanceKey);
  }

  /** Queues the work, which waits for the boot. If it throws, the caller gets the status. */
  synchronized void submit(Caller<?> caller, Consumer<Engine> work) {
    if (refusal == null) {
      calls.add(new Call(work, caller::refuse));
    } else {
      caller.refuse(refusal);
    }
  }

  /** Lets the calls that are queued finish, and waits until the state is closed. */
  public void stop() {
    calls.add(new Call(engine -> running = false, failure -> {}));
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void live(Path database, Settings settings) {
    Status end = Status.UNAVAILABLE.withDescription("The embedded engine has stopped");
    try (Engine engine = new Engine(database, settings)) {
      booted = engine;
      Expression.warmUp();
      while (running) {
        Call call = calls.poll(keepTime(engine), TimeUnit.MILLISECONDS);
        if (call != null) {
          attempt(call, engine);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      // Whatever was acknowledged is on disk, so stopping loses nothing.
      end = Status.INTERNAL.withDescription("The embedded engine failed. " + e.getMessage());
      LOG.error("The embedded engine on {} failed: {}", database.getParent(), e.toString());
      LOG.debug("The failure in full", e);
    } finally {
      refuseFromNowOn(Failures.shortened(end));
    }
  }

  /** Does all that has fallen due, and returns the time until there will be more. */
  private long keepTime(Engine engine) {
    long now = System.currentTimeMillis();

    engine.catchUp(now);
    results.deliver(engine.takeResults(), now);
    polls.serve(engine, now);
    long next =
        Math.min(engine.nextDeadline(now), Math.min(polls.nextDeadline(), results.nextDeadline()));
    return Math.min(LONGEST_SLEEP_MILLIS, Math.max(next, now) - System.currentTimeMillis());
  }

  private static void attempt(Call call, Engine engine) {
    try {
      call.work().accept(engine);
    } catch (RuntimeException | StackOverflowError e) {
      call.onFailure().accept(Failures.statusOf(e));
    }
  }

  private synchronized void refuseFromNowOn(Status status) {
    refusal = status;
    polls.endAll();
    results.failAll(status);
    for (Call call = calls.poll(); call != null; call = calls.poll()) {
      call.onFailure().accept(status);
    }
  }
}
