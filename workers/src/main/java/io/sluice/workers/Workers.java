package io.sluice.workers;

import io.sluice.bpmn.JobTypes;
import io.sluice.core.SluiceException;
import io.sluice.core.run.CalledRuns;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.gateway.Gateway.Verdict;
import io.sluice.workers.gateway.Pause;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes Sluice's jobs from the engine: each only when it can start, and for as long as it works.
 *
 * <p>The client's own job workers do not fit. They count their jobs type by type, so no setting
 * bounds all jobs by a database's connections, and a job may wait in their queue while its timeout
 * runs. They renew no timeout, so a dead worker would keep a job as long as the longest load may
 * take. And they only log an outage, which a waiting command and the health check must know of.
 */
public final class Workers implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Workers.class);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
  private static final Duration AFTER_EMPTY_POLL = Duration.ofMillis(20);
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(2);
  private static final Duration TIME_TO_HAND_BACK = Duration.ofSeconds(8);
  private static final int ANSWER_TRIES = 10;

  private final WorkerContext context;
  private final Gateway gateway;
  private final Function<Delivery, Answer> work;
  private final Handlers handlers;
  private final ActiveJobs active;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("worker"));
  private final Polls polls;
  private final AtomicReference<@Nullable Outage> outage = new AtomicReference<>();
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile boolean closed;

  /** The engine has given no jobs since then, for this reason. */
  public record Outage(Instant since, SluiceException cause) {}

  public Workers(WorkerContext context, CalledRuns calledRuns) {
    this(context, calledRuns, UnaryOperator.identity());
  }

  /** With something between the engine and the handlers, such as a second delivery. */
  Workers(
      WorkerContext context,
      CalledRuns calledRuns,
      UnaryOperator<Function<Delivery, Answer>> around) {
    this.context = context;
    this.gateway = context.gateway();
    this.handlers = new Handlers(context, calledRuns);
    this.work = around.apply(handlers::answer);
    this.polls = new Polls(context);
    this.active = new ActiveJobs(context.settings().maxJobs());
  }

  /** Starts polling, unless it has started. */
  public void start() {
    if (context.settings().maxJobs() > 0 && !started.getAndSet(true)) {
      handlers.types().forEach(type -> threads.execute(() -> poll(type)));
      threads.execute(this::renewTimeouts);
    }
  }

  public ActiveJobs active() {
    return active;
  }

  public Optional<Outage> outage() {
    return Optional.ofNullable(outage.get());
  }

  /** Lets short jobs finish; cancels the others, and hands them back. */
  @Override
  public void close() {
    closed = true;
    active.close();
    polls.close();
    try {
      active.awaitNone(TIME_TO_FINISH);
      active.all().forEach(job -> job.cancellation().cancel());
      active.awaitNone(TIME_TO_HAND_BACK);
      polls.awaitNone();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    threads.shutdownNow();
  }

  private void poll(String type) {
    try {
      while (active.awaitRoom()) {
        try {
          context.claim().require();
          boolean found = polls.poll(type, outage.get() != null, this::take);
          outage.set(null);
          if (!found) {
            // A gateway without long polling answers at once.
            Thread.sleep(AFTER_EMPTY_POLL.toMillis());
          }
        } catch (RuntimeException e) {
          if (!closed) {
            noteOutage(
                e instanceof SluiceException known
                    ? known
                    : SluiceException.failed("Cannot ask for jobs: " + e.getClass().getName(), e));
            Thread.sleep(AFTER_FAILURE.toMillis());
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void noteOutage(SluiceException cause) {
    Outage before =
        outage.getAndUpdate(
            known -> new Outage(known == null ? Instant.now() : known.since(), cause));
    if (before == null) {
      log.warn("{}", cause.getMessage());
    }
  }

  /** Polls for other types may have been answered at the same time, so there may be no room. */
  private void take(Delivery job) {
    if (!active.admit(job)) {
      send(job, Answer.passOn("The worker had no room", Duration.ZERO));
      return;
    }
    try {
      threads.execute(() -> perform(job));
    } catch (RejectedExecutionException closedMeanwhile) {
      active.release(job, false);
    }
  }

  private void perform(Delivery job) {
    long start = System.nanoTime();
    Answer answer = Answer.NONE;
    try {
      context.listener().jobTaken(job.type(), job.key());
      answer = work.apply(job);
      send(job, answer);
      context
          .listener()
          .jobAnswered(job.type(), answer.label(), Duration.ofNanos(System.nanoTime() - start));
    } catch (SluiceException e) {
      log.warn("{}. The job is offered again when its timeout ends", e.getMessage());
    } finally {
      active.release(job, answer.kind() == Answer.Kind.INCIDENT || job.type().equals(JobTypes.END));
    }
  }

  private void send(Delivery job, Answer answer) {
    for (int tries = 1; ; tries++) {
      try {
        Optional<Verdict> verdict =
            answer
                .command(gateway.client(), job)
                .map(command -> gateway.send("answer job " + job.key(), command));
        if (mayHaveFinished(job, answer) && verdict.equals(Optional.of(Verdict.WRONG_STATE))) {
          // Another delivery failed the job meanwhile. The next finds this one's outcome in the
          // ledger.
          gateway.offerAgain(job.key(), !context.engine().embedded());
        }
        return;
      } catch (SluiceException e) {
        if (e.kind() != SluiceException.Kind.TRANSIENT || tries == ANSWER_TRIES || closed) {
          throw e;
        }
        Pause.of(Duration.ofMillis(100).multipliedBy(tries));
      }
    }
  }

  /**
   * The last job can fail after it has ended its run, and then nobody could resume that. If it has
   * not got so far, another try does no harm: it only ends the run.
   */
  private static boolean mayHaveFinished(Delivery job, Answer answer) {
    return answer.isOutcome() || (job.type().equals(JobTypes.END) && answer.isBrokenOff());
  }

  /** No call tells a worker that its instance was cancelled; a renewal that finds no job does. */
  private void renewTimeouts() {
    Duration timeout = context.settings().jobTimeout();
    try {
      while (true) {
        List<Delivery> before = active.all();
        Thread.sleep(timeout.dividedBy(10).toMillis());
        // A job that was not at work a moment ago has nearly all of its timeout left.
        active.all().stream()
            .filter(before::contains)
            .forEach(job -> threads.execute(() -> renew(job, timeout)));
      }
    } catch (InterruptedException | RejectedExecutionException closedMeanwhile) {
      Thread.currentThread().interrupt();
    }
  }

  private void renew(Delivery job, Duration timeout) {
    try {
      if (gateway.setTimeout(job.key(), timeout) == Verdict.NOT_FOUND) {
        job.cancellation().cancel();
      }
    } catch (SluiceException e) {
      log.debug("The next renewal may get through", e);
    }
  }
}
