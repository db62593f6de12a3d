package io.sluice.core.run;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.JobLog;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Pre;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what one work schema has recorded of a run. */
public record RunRecords(Session session, String runId) {

  private static final String PART_PHASE = "part";
  private static final Duration BETWEEN_JOBS = Duration.ofSeconds(1);

  public Optional<RunSummary> summary() {
    return new RunLog(session, runId).read(row -> RunSummary.of(session.database(), row));
  }

  /** The mapping as it was when the run started. */
  public Mapping mapping() {
    return RunMappings.of(RunDefinition.read(session, runId));
  }

  public RunResult result() {
    // The run first: once it has ended, its steps no longer change.
    RunSummary run =
        summary().orElseThrow(() -> SluiceException.invalid("There is no run " + runId));
    Map<String, StepResult> recorded = new HashMap<>();
    StepLog.all(session, runId).forEach(step -> recorded.put(step.name(), step));
    if (!run.status().hasEnded()) {
      // A SQL step's row commits with its work, so until then only its job shows it.
      new JobLog(session, runId)
          .stepsIn(SqlTask.STEP)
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
    List<Status> steps = StepLog.all(session, runId).stream().map(StepResult::status).toList();
    List<String> failedHooks = failedHooks().map(JobLog.Ended::phase).toList();
    Pre failedPre = failedHooks.contains(SqlTask.PRE) ? mapping().pre() : null;
    if (steps.contains(Status.ERROR)
        || failedHooks.contains(SqlTask.POST)
        || (failedPre != null && failedPre.runSteps() == Pre.RunSteps.ON_SUCCESS)) {
      return Status.ERROR;
    }
    return failedPre != null || steps.contains(Status.WARNING) ? Status.WARNING : Status.SUCCESS;
  }

  /**
   * Whether the run is suspended at one step or part while others beside it go on. Between two jobs
   * of a step the ledger shows no work, so a step counts as at work for a moment after its last.
   */
  public boolean goesOnBeside() {
    Instant lately = session.database().clock().instant().minus(BETWEEN_JOBS);
    boolean sideBySide = mapping().order().isSideBySide();
    return jobs().stream()
        .filter(job -> sideBySide || job.phase().equals(PART_PHASE))
        .anyMatch(
            job ->
                job.state() == JobRecord.State.WORKING
                    || Objects.requireNonNullElse(job.endedAt(), job.startedAt()).isAfter(lately));
  }

  /** In the order in which they began. */
  public List<JobRecord> jobs() {
    return new JobLog(session, runId).all(JobRecord::read);
  }

  /** The checks that rejected the most rows. */
  public List<ReasonCount> topReasons(int most) {
    return session.list(
        """
        select step_name, kind, check_name, row_count from %s where run_id = ?
        order by row_count desc, step_name, kind, check_name limit %d"""
            .formatted(session.database().work("error_summary"), most),
        row ->
            new ReasonCount(row.getString(1), row.getString(2), row.getString(3), row.getLong(4)),
        runId);
  }

  /** How {@code pre} and {@code post} failed, in order. */
  List<String> hookFailures() {
    return failedHooks().map(hook -> Objects.requireNonNull(hook.failure())).toList();
  }

  private Stream<JobLog.Ended> failedHooks() {
    return new JobLog(session, runId)
        .ended(SqlTask.PRE, SqlTask.POST).stream().filter(hook -> hook.failure() != null);
  }
}
