package io.sluice.workers.runtime;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunEnding;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.ActiveJobs;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Waits for runs. This process's workers wake it; for those of others it reads the audit trail. */
final class Waiter {
  private static final Duration POLL = Duration.ofMillis(200);

  /** A short run is over before its progress is worth showing, and reading that slows it down. */
  private static final Duration FIRST_LOOK = Duration.ofSeconds(1);

  /** Longer than a job's retries take, so that an outage shows as a suspended run where it can. */
  private static final Duration DATABASE_PATIENCE = Duration.ofSeconds(90);

  private static final Duration ENGINE_PATIENCE = Duration.ofSeconds(30);

  private final WorkerContext context;
  private final Workers workers;

  private record Reading(Progress progress, boolean tidied) {}

  Waiter(WorkerContext context, Workers workers) {
    this.context = context;
    this.workers = workers;
  }

  RunResult await(RunSummary run, Consumer<Progress> onProgress, BooleanSupplier closed)
      throws InterruptedException {
    ActiveJobs active = workers.active();
    Progress last = new Progress(new RunResult(run, List.of()), List.of());
    // On a cluster another process may end the run, and nothing would cut that wait short.
    if (context.engine().embedded()) {
      awaitShortRun(run);
    }
    Instant lastRead = Instant.now();
    while (!closed.getAsBoolean()) {
      long halted = active.haltedRuns();
      var unrecorded = context.suspensions().unrecorded(run.id());
      if (unrecorded.isPresent() && !active.hasJobOf(run.id())) {
        return new RunResult(run.suspended(unrecorded.get().reason()), last.result().steps());
      }
      try {
        Reading reading = read(run);
        Progress now = reading.progress();
        lastRead = Instant.now();
        // A job records the run's end or suspension before it tells the engine.
        if (now.result().status() != Status.RUNNING
            && !active.hasJobOf(run.id())
            && !goesOnBeside(now.result().run())) {
          return settled(reading);
        }
        if (!now.equals(last)) {
          onProgress.accept(now);
        }
        last = now;
      } catch (DatabaseException e) {
        if (e.kind() != SluiceException.Kind.TRANSIENT
            || lastRead.plus(DATABASE_PATIENCE).isBefore(Instant.now())) {
          throw lostSight(run, e);
        }
      }
      var outage =
          workers
              .outage()
              .filter(found -> found.since().plus(ENGINE_PATIENCE).isBefore(Instant.now()));
      if (outage.isPresent() && !active.hasJobOf(run.id())) {
        throw lostSight(run, outage.get().cause());
      }
      active.awaitHalt(halted, POLL);
    }
    throw lostSight(run, SluiceException.failed("Sluice is shutting down"));
  }

  private void awaitShortRun(RunSummary run) throws InterruptedException {
    long halted = workers.active().haltedRuns();
    try {
      if (context.suspensions().unrecorded(run.id()).isEmpty()
          && database(run).read(session -> new RunLog(session, run.id()).isMeantToGoOn())) {
        workers.active().awaitHalt(halted, FIRST_LOOK);
      }
    } catch (DatabaseException e) {
      // The next reading meets it again, and knows how long to bear with it.
    }
  }

  /** Whoever waits may have the only workers, so the steps beside a suspended one finish first. */
  private boolean goesOnBeside(RunSummary run) {
    if (run.status() != Status.SUSPENDED) {
      return false;
    }
    AuditTrail audit = new AuditTrail(context.project());
    return database(run).read(session -> new RunRecords(session, run.id()).goesOnBeside())
        || (!audit.mapping(run).runSteps().isEmpty()
            && audit.calledBy(run).stream()
                .anyMatch(called -> called.run().status() == Status.RUNNING));
  }

  private Reading read(RunSummary run) {
    return database(run)
        .read(
            session -> {
              // First, since tidying up changes the steps.
              boolean tidied = OpenRun.find(session, run.id()).isEmpty();
              RunRecords records = new RunRecords(session, run.id());
              return new Reading(new Progress(records.result(), records.jobs()), tidied);
            });
  }

  /** Whoever ended the run may not have dropped its staging yet. */
  private RunResult settled(Reading reading) {
    RunResult result = reading.progress().result();
    return result.status().hasEnded() && !reading.tidied()
        ? new RunEnding(database(result.run()), result.run().id()).tidy()
        : result;
  }

  private Database database(RunSummary run) {
    return context.project().database(run.connection());
  }

  private static SluiceException lostSight(RunSummary run, SluiceException cause) {
    return new SluiceException(
        SluiceException.Kind.NEEDS_ATTENTION,
        "Stopped waiting for run %s, which has not ended; `sluice resume %s` carries it on, and `sluice abort %s` ends it. %s"
            .formatted(run.id(), run.id(), run.id(), cause.getMessage()),
        cause);
  }
}
