package io.sluice.core.run;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.ledger.Timestamps;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Pre;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads what one work schema has recorded of a run. */
public record RunRecords(Session session, String runId) {

  public Optional<RunSummary> summary() {
    return session.first(
        "select %s from %s where run_id = ?".formatted(RunSummary.COLUMNS, table("run_log")),
        row -> RunSummary.of(session.database(), row),
        runId);
  }

  /** The mapping as it was when the run started. */
  public Mapping mapping() {
    return RunMappings.of(RunDefinition.read(session, runId));
  }

  public RunResult result() {
    // The run first: once it has ended, its steps no longer change.
    RunSummary run =
        summary().orElseThrow(() -> SluiceException.invalid("There is no run " + runId));
    Map<String, StepResult> recorded = new HashMap<>(recordedSteps());
    if (!run.status().hasEnded()) {
      // A SQL step's row commits with its work, so until then only its job shows it.
      session
          .list(
              "select step_name from %s where run_id = ? and phase = ? and ended_at is null"
                  .formatted(table("job_log")),
              row -> row.getString(1),
              runId,
              SqlTask.STEP)
          .forEach(
              step -> recorded.put(step, new StepResult(step, Status.RUNNING, null, Counts.NONE)));
    }
    return new RunResult(
        run,
        mapping().steps().stream()
            .map(
                step ->
                    recorded.getOrDefault(
                        step.name(),
                        new StepResult(step.name(), Status.SKIPPED, null, Counts.NONE)))
            .toList(),
        new StepNotes(session, runId).byStep());
  }

  /** The worst status of the steps so far, and of {@code pre} and {@code post}. */
  public Status statusSoFar() {
    // The statuses of the steps, and the phases of the hooks that failed.
    List<String> found =
        session.list(
            "select status from %s where run_id = ? union select phase from %s where run_id = ? and failure is not null"
                .formatted(table("step_log"), table("job_log")),
            row -> row.getString(1),
            runId,
            runId);
    Pre failedPre = found.contains(SqlTask.PRE) ? mapping().pre() : null;
    if (found.contains(Status.ERROR.label())
        || found.contains(SqlTask.POST)
        || (failedPre != null && failedPre.runSteps() == Pre.RunSteps.ON_SUCCESS)) {
      return Status.ERROR;
    }
    return failedPre != null || found.contains(Status.WARNING.label())
        ? Status.WARNING
        : Status.SUCCESS;
  }

  /** In the order in which they began. */
  public List<JobRecord> jobs() {
    return session.list(
        """
        select job_key, step_name, phase, attempt, started_at, ended_at, under_way,
          result is not null as done, failure is not null as failed
        from %s where run_id = ? order by started_at, job_key"""
            .formatted(table("job_log")),
        row ->
            new JobRecord(
                row.getLong("job_key"),
                row.getString("step_name"),
                row.getString("phase"),
                state(row),
                row.getInt("attempt"),
                Objects.requireNonNull(Timestamps.read(row, "started_at")),
                Timestamps.read(row, "ended_at")),
        runId);
  }

  /** The checks that rejected the most rows. */
  public List<ReasonCount> topReasons(int most) {
    return session.list(
        """
        select step_name, kind, check_name, row_count from %s where run_id = ?
        order by row_count desc, step_name, kind, check_name limit %d"""
            .formatted(table("error_summary"), most),
        row ->
            new ReasonCount(row.getString(1), row.getString(2), row.getString(3), row.getLong(4)),
        runId);
  }

  private Map<String, StepResult> recordedSteps() {
    return session
        .list(
            "select * from %s where run_id = ?".formatted(table("step_log")),
            StepLog::result,
            runId)
        .stream()
        .collect(Collectors.toMap(StepResult::name, step -> step));
  }

  /** How {@code pre} and {@code post} failed, in order. */
  List<String> hookFailures() {
    return session.list(
        "select failure from %s where run_id = ? and phase in (?, ?) and failure is not null order by started_at"
            .formatted(table("job_log")),
        row -> row.getString(1),
        runId,
        SqlTask.PRE,
        SqlTask.POST);
  }

  private static JobRecord.State state(ResultSet row) throws SQLException {
    if (row.getBoolean("done")) {
      return JobRecord.State.DONE;
    }
    if (row.getBoolean("failed")) {
      return JobRecord.State.FAILED;
    }
    return row.getBoolean("under_way") ? JobRecord.State.WORKING : JobRecord.State.WAITING;
  }

  private String table(String name) {
    return session.database().work(name);
  }
}
