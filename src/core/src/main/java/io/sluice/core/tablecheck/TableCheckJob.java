package io.sluice.core.tablecheck;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.Workspace;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.FoundRows;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Job;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.PhaseRunner;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.CheckStep;
import io.sluice.core.plan.TableChecks;
import io.sluice.core.run.RunMappings;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunState;
import io.sluice.core.run.SqlTask;
import io.sluice.core.run.Undecided;
import io.sluice.core.step.WorkTable;
import java.util.Optional;

/** Runs a {@code check_table} step, as one job. Its findings and its counts commit together. */
public final class TableCheckJob {
  private final Database database;
  private final RunDefinition run;
  private final CheckStep step;
  private final StepLog log;

  private TableCheckJob(Database database, RunDefinition run, CheckStep step) {
    this.database = database;
    this.run = run;
    this.step = step;
    this.log = new StepLog(run.runId(), run.mapping(), step.name());
  }

  /** Empty if the step is of another kind. */
  public static Optional<TableCheckJob> of(Database database, String runId, String name) {
    RunDefinition run = database.read(session -> RunDefinition.read(session, runId));
    return RunMappings.of(run).step(name) instanceof CheckStep step
        ? Optional.of(new TableCheckJob(database, run, step))
        : Optional.empty();
  }

  /**
   * Has the exceptions of {@link PhaseRunner#run}.
   *
   * @param undecided see {@link Undecided}
   */
  public StepResult perform(long jobKey, boolean undecided, Cancellation cancellation) {
    new PhaseRunner(database)
        .run(
            new Job(run.runId(), step.name(), SqlTask.step(step.name()).phase(), jobKey),
            Boolean.class,
            cancellation,
            attempt -> work(attempt, undecided),
            (session, message) -> {
              log.record(session, Status.ERROR, message, database.now());
              Leases.release(session, run.runId(), jobKey);
            });
    return database.read(
        session -> new RunRecords(session, run.runId()).result().step(step.name()));
  }

  private boolean work(Attempt attempt, boolean undecided) {
    if (database
        .read(session -> new RunState(session, run.runId()).retakeOf(step.name()))
        .isPresent()) {
      return attempt.finish(session -> true);
    }
    if (undecided) {
      throw SluiceException.failed(Undecided.MESSAGE);
    }
    attempt.stopIfRequested();
    if (run.request().mode().isDry()
        && database
            .read(session -> database.dialect().catalog().find(session, step.table()))
            .isEmpty()) {
      return attempt.finish(
          session -> {
            log.record(
                session,
                Status.SKIPPED,
                "There is no table %s yet, and a dry run makes none.".formatted(step.table()),
                database.now());
            return true;
          });
    }
    long key = attempt.job().key();
    ErrorStack stack =
        attempt.commit(
            session -> {
              Leases.take(
                  session, Leases.ofErrorStack(run.mapping(), step.name()), run.runId(), key);
              log.start(session);
              return ErrorStack.ensure(session, run.mapping(), step.name(), "");
            });
    return attempt.finish(
        session -> {
          // Made before any other write, and dropped with the run's: on some databases either
          // commits.
          WorkTable found =
              new WorkTable(
                  Scratch.ofRun(run.runId()).within(attempt).table(database, "found"),
                  database.dialect(),
                  Workspace.Durability.FAST);
          database.dialect().workspace().prepareForSets(session);
          record(session, stack, found);
          Leases.release(session, run.runId(), key);
          return true;
        });
  }

  private void record(Session session, ErrorStack stack, WorkTable found) {
    Offenders offenders = new Offenders(session, TableChecks.plan(session, run.parameters(), step));
    long bad = found.fill(session, offenders.query());
    // Another writer may delete rows meanwhile.
    long rows = Math.max(bad, offenders.rows());
    offenders.tallies(offenders.byFaults(found.toString())).stream()
        .filter(tally -> tally.rows() > 0)
        .forEach(tally -> log.countRejected(session, tally.kind(), tally.check(), tally.rows()));
    FoundRows findings = new FoundRows(session, stack, run.runId(), found.toString());
    if (run.request().mode().isDry()) {
      findings.trace();
    } else {
      FoundRows.Change change = findings.replace();
      if (bad + change.closed() > 0) {
        log.note(
            session,
            Note.count(
                "findings",
                "Findings: %d new, %d still there, %d gone."
                    .formatted(change.added(), bad - change.added(), change.closed())));
      }
    }
    log.end(
        session,
        bad > 0 ? Status.WARNING : Status.SUCCESS,
        null,
        Counts.NONE
            .plus(Count.READ, rows)
            .plus(Count.REJECTED, bad)
            .plus(Count.UNCHANGED, rows - bad));
  }
}
