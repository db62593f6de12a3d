package io.sluice.core.run;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.JobLog;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.RunEvent;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.util.Optional;

/** Changes how a run stands, short of ending it. No change touches a run that has ended. */
public record RunControl(Database database, String runId) {
  /**
   * The phase of the job that holds a failed step's incident, under {@code on_failure: suspend}.
   */
  public static final String SUSPEND_PHASE = "suspend";

  /** Gives the run to the engine that has taken over its instance. */
  public void moveTo(String engineId) {
    database.write(session -> new RunPlace(session, runId).moveTo(engineId));
  }

  /** Asks a run to suspend itself at its next commit. It needs no engine, and returns at once. */
  public static RunSummary stop(Project project, String mappingOrRunId) {
    RunSummary run = new AuditTrail(project).unfinished(mappingOrRunId, "stop").run();

    if (run.status() == Status.RUNNING
        || new AuditTrail(project).mapping(run).order().isSideBySide()) {
      project
          .database(run.connection())
          .write(session -> new RunLog(session, run.id()).requestStop(true));
    }
    return run;
  }

  /**
   * Records that a job is about to raise an incident. That answers a request to stop. Returns false
   * if the run has ended.
   */
  public boolean suspend(long jobKey, String reason) {
    return database.transaction(
        session -> {
          if (new RunLog(session, runId).isMeantToGoOn()) {
            RunEvent.announce(session, runId, Status.SUSPENDED);
          }
          boolean suspended = suspend(session, reason);
          new RunPlace(session, runId).suspendedBy(jobKey);
          return suspended;
        });
  }

  /** Records the run as suspended, unless it has ended. */
  public boolean suspend(Session session, String reason) {
    RunLog log = new RunLog(session, runId);
    // Steps side by side must each hear of a request to stop.
    if (log.isAskedToStop() && !new RunRecords(session, runId).mapping().order().isSideBySide()) {
      log.requestStop(false);
    }
    return log.suspend(reason);
  }

  /** For a job that was stopped, and comes again because its incident was resolved. */
  public void withdrawStop() {
    database.write(
        session -> {
          if (new RunRecords(session, runId)
              .summary()
              .filter(run -> run.status() == Status.SUSPENDED)
              .isPresent()) {
            new RunLog(session, runId).requestStop(false);
          }
        });
  }

  /** Records the run as running, unless it waits for a review. */
  public void goOn(Session session) {
    if (!session.exists(database.work("reviews") + " where run_id = ?", runId)) {
      new RunLog(session, runId).goOn();
    }
  }

  /** Records the run as running, and lets a step that suspended it be tried again. */
  public void resume() {
    database.write(
        session -> {
          goOn(session);
          // The worker may have died before it raised the incident whose Retry would settle this
          // job.
          new JobLog(session, runId).settle(SUSPEND_PHASE, true);
        });
  }

  /** The first of the mapping's targets whose lease this run has. */
  public Optional<String> leasedTarget(Mapping mapping) {
    return database.read(
        session ->
            mapping.loadSteps().stream()
                .map(LoadStep::target)
                .filter(
                    target ->
                        session
                            .dialect()
                            .catalog()
                            .find(session, target)
                            .filter(
                                table ->
                                    Leases.isHeldBy(session, Leases.ofTarget(table.name()), runId))
                            .isPresent())
                .findFirst());
  }
}
