package io.sluice.core.run;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.Timestamps;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes how a run stands, short of ending it. No change touches a run that has ended. */
public record RunControl(Database database, String runId) {
  /**
   * The phase of the job that holds a failed step's incident, under {@code on_failure: suspend}.
   */
  public static final String SUSPEND_PHASE = "suspend";

  /** Gives the run to a process instance, unless another has it. Returns whether this one has. */
  public boolean adopt(Session session, long instanceKey) {
    return session.execute(
            "update %s set instance_key = ? where run_id = ? and (instance_key is null or instance_key = ?)"
                .formatted(database.work("open_runs")),
            instanceKey,
            runId,
            instanceKey)
        == 1;
  }

  /** Notes the run whose model waits for this one. */
  public void calledBy(Session session, String callerRunId) {
    session.execute(
        "update %s set caller_run_id = ? where run_id = ?".formatted(database.work("open_runs")),
        callerRunId,
        runId);
  }

  /** Gives the run to the engine that has taken over its instance. */
  public void moveTo(String engineId) {
    database.write(
        session ->
            session.execute(
                "update %s set engine_id = ? where run_id = ?"
                    .formatted(database.work("open_runs")),
                engineId,
                runId));
  }

  /** Asks a run to suspend itself at its next commit. It needs no engine, and returns at once. */
  public static RunSummary stop(Project project, String mappingOrRunId) {
    RunSummary run = new AuditTrail(project).unfinished(mappingOrRunId, "stop").run();
    RunControl control = new RunControl(project.database(run.connection()), run.id());
    if (run.status() == Status.RUNNING) {
      control.database().write(session -> control.update(session, "stop_requested = true"));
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
          boolean suspended = suspend(session, reason);
          session.execute(
              "update %s set incident_job_key = ? where run_id = ?"
                  .formatted(database.work("open_runs")),
              jobKey,
              runId);
          return suspended;
        });
  }

  /** Records the run as suspended, unless it has ended. */
  public boolean suspend(Session session, String reason) {
    return update(session, "status = 'suspended', stop_requested = false, message = ?", reason);
  }

  /** Records the run as running, unless it waits for a review. */
  public void goOn(Session session) {
    if (!session.exists(database.work("reviews") + " where run_id = ?", runId)) {
      update(session, "status = 'running', stop_requested = false, message = null");
    }
  }

  /** Records the run as running, and lets a step that suspended it be tried again. */
  public void resume() {
    database.write(
        session -> {
          goOn(session);
          // The worker may have died before it raised the incident whose Retry would settle this
          // job.
          session.execute(
              "update %s set result = 'true', under_way = false, ended_at = ? where run_id = ? and phase = ? and result is null"
                  .formatted(database.work("job_log")),
              Timestamps.now(),
              runId,
              SUSPEND_PHASE);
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
                                    session.exists(
                                        database.work("leases")
                                            + " where run_id = ? and resource = ?",
                                        runId,
                                        Leases.ofTarget(table.name())))
                            .isPresent())
                .findFirst());
  }

  /** Changes the run's row unless it has ended, and returns whether it did. */
  boolean update(Session session, String assignments, @Nullable Object... arguments) {
    @Nullable Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = runId;
    return session.execute(
            "update %s set %s where run_id = ? and status in ('running', 'suspended')"
                .formatted(database.work("run_log"), assignments),
            all)
        == 1;
  }
}
