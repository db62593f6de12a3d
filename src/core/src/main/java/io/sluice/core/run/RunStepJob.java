package io.sluice.core.run;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Job;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.PhaseRunner;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.RunStep;
import io.sluice.core.project.Project;
import java.util.Objects;
import java.util.Optional;

/**
 * The job of a {@code run} step. Its first delivery gets the other mapping's run going. It is then
 * declined until that run has ended, and so keeps no worker from the run's own jobs.
 */
public final class RunStepJob {
  /** As the ledger has the job. */
  public static final String PHASE = "run";

  private final Project project;
  private final Database database;
  private final RunDefinition run;
  private final RunStep step;
  private final StepLog log;

  private RunStepJob(Project project, Database database, RunDefinition run, RunStep step) {
    this.project = project;
    this.database = database;
    this.run = run;
    this.step = step;
    this.log = new StepLog(run.runId(), run.mapping(), step.name());
  }

  /** Empty for a step of another kind. */
  public static Optional<RunStepJob> of(
      Project project, Database database, String runId, String name) {
    RunDefinition run = database.read(session -> RunDefinition.read(session, runId));
    return RunMappings.of(run).runSteps().stream()
        .filter(step -> step.name().equals(name))
        .findFirst()
        .map(step -> new RunStepJob(project, database, run, step));
  }

  /** The id of the run that a step has started last. */
  public static Optional<String> calledRun(RunResult caller, String step) {
    return caller.notesOf(step).stream()
        .filter(note -> note.kind() == Note.Kind.RUN)
        .map(Note::subject)
        .findFirst();
  }

  /**
   * Ends the step, with the exceptions of {@link PhaseRunner#run}.
   *
   * @param undecided see {@link Undecided}
   */
  public void perform(
      long jobKey, boolean undecided, CalledRuns calledRuns, Cancellation cancellation) {
    RunResult caller = database.read(session -> new RunRecords(session, run.runId()).result());
    Optional<RunSummary> called =
        calledRun(caller, step.name())
            .filter(
                id ->
                    caller.step(step.name()).status() == Status.RUNNING
                        && !caller.status().hasEnded())
            .flatMap(id -> new AuditTrail(project).find(id, database));
    if (called.isPresent() && !called.get().status().hasEnded()) {
      follow(caller.run(), called.get());
      throw waiting(called.get().id());
    }
    new PhaseRunner(database)
        .run(
            new Job(run.runId(), step.name(), PHASE, jobKey),
            Boolean.class,
            cancellation,
            attempt ->
                called.isPresent()
                    ? takeStatus(attempt, called.get())
                    : begin(attempt, undecided, calledRuns),
            (session, message) -> {
              if (called.isEmpty()) {
                log.start(session);
              }
              log.end(session, Status.ERROR, message, Counts.NONE);
            });
  }

  private boolean begin(Attempt attempt, boolean undecided, CalledRuns calledRuns) {
    if (database
        .read(session -> new RunState(session, run.runId()).retakeOf(step.name()))
        .isPresent()) {
      return attempt.finish(session -> true);
    }
    if (undecided) {
      throw SluiceException.failed(Undecided.MESSAGE);
    }
    attempt.stopIfRequested();
    String calledId = calledRuns.carryOn(run, step);
    attempt.commit(
        session -> {
          log.start(session);
          log.note(
              session,
              new Note(
                  Note.Kind.RUN, calledId, "Run %s of '%s'".formatted(calledId, step.mapping())));
          return true;
        });
    throw waiting(calledId);
  }

  /** The caller is suspended for as long as the called run is, and passes a request to stop on. */
  private void follow(RunSummary caller, RunSummary called) {
    RunControl control = new RunControl(database, caller.id());
    String reason =
        "Step '%s' waits for run %s of '%s', which is suspended. "
            .formatted(step.name(), called.id(), called.mapping());
    if (called.status() == Status.SUSPENDED) {
      if (caller.status() == Status.RUNNING
          && !project
              .database(called.connection())
              .read(session -> new RunRecords(session, called.id()).goesOnBeside())) {
        database.transaction(session -> control.suspend(session, reason + called.message()));
      }
    } else if (String.valueOf(caller.message()).startsWith(reason)) {
      database.write(control::goOn);
    } else if (database.read(session -> new RunLog(session, caller.id()).isAskedToStop())) {
      project
          .database(called.connection())
          .write(session -> new RunLog(session, called.id()).requestStop(true));
    }
  }

  private boolean takeStatus(Attempt attempt, RunSummary called) {
    if (called.status() == Status.ERROR || called.status() == Status.ABORTED) {
      String cause =
          new AuditTrail(project)
              .result(called).steps().stream()
                  .filter(
                      failed -> failed.status() == Status.ERROR && called.status() == Status.ERROR)
                  .map(failed -> "Its step '%s': %s".formatted(failed.name(), failed.message()))
                  .findFirst()
                  .orElse(Objects.requireNonNullElse(called.message(), ""));
      throw SluiceException.failed(
          "Run %s of '%s' ended with the status %s. %s"
              .formatted(called.id(), called.mapping(), called.status().label(), cause)
              .strip());
    }
    return attempt.finish(
        session -> {
          log.end(session, called.status(), null, Counts.NONE);
          return true;
        });
  }

  private static JobDeclinedException waiting(String calledId) {
    return new JobDeclinedException(
        JobDeclinedException.Cause.TARGET_BUSY, "Waiting for run " + calledId);
  }
}
