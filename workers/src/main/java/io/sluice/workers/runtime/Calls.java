package io.sluice.workers.runtime;

import io.sluice.core.database.Database;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.CalledMappings;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.RunStep;
import io.sluice.core.project.Project;
import io.sluice.core.resume.FailedRuns;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.CalledRuns;
import io.sluice.core.run.Firings;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunOpening;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import java.time.LocalDate;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Starts and resumes the runs of {@code run} steps. Each has a process instance of its own, so it
 * is of its own model's version, and can be aborted by itself.
 */
record Calls(Project project, Lifecycle lifecycle, Revival revival, Resumption resumption)
    implements CalledRuns {
  @Override
  public String carryOn(RunDefinition caller, RunStep step) {
    Mapping mapping = project.folder().mapping(step.mapping());
    Database database = project.prepared(project.databaseOf(mapping).name());
    Map<String, String> values = step.values(caller.parameters().values());
    String cause = "run %s step %s %s".formatted(caller.runId(), step.name(), values);
    Optional<RunSummary> earlier =
        database.transaction(
            session ->
                Firings.lock(session, mapping.name())
                    .runOf(cause)
                    .flatMap(id -> new RunRecords(session, id).summary()));
    Optional<RunSummary> same =
        earlier.filter(
            run ->
                run.status() != Status.ABORTED
                    && (run.status() != Status.ERROR || new FailedRuns(project).isResumable(run)));
    String id =
        same.map(run -> resume(database, caller, run))
            .orElseGet(
                () ->
                    start(
                        caller,
                        opening(caller.request(), mapping, values),
                        cause,
                        earlier.map(RunSummary::id)));
    // An abort of the caller may have looked for this run before it was there.
    RunResult now =
        new AuditTrail(project)
            .result(new AuditTrail(project).find(caller.runId(), database).orElseThrow());
    if (now.status() == Status.ABORTED) {
      lifecycle.abortCalledBy(now);
    }
    return id;
  }

  /**
   * Has the runs that a run waits for take up the edits to their failed steps, as it does itself.
   */
  void takeUpEdits(RunSummary caller) {
    AuditTrail audit = new AuditTrail(project);
    if (!audit.mapping(caller).runSteps().isEmpty()) {
      audit.calledBy(caller).stream()
          .filter(called -> !called.run().status().hasEnded())
          .forEach(
              called ->
                  takeUpEdits(
                      ready(project.database(called.run().connection()), caller.id(), called.id())
                          .run()));
    }
  }

  private String resume(Database database, RunDefinition caller, RunSummary run) {
    if (run.status() == Status.ERROR || !run.status().hasEnded()) {
      OpenRun open = ready(database, caller.runId(), run.id());
      takeUpEdits(open.run());
      resumption.resume(open);
    }
    return run.id();
  }

  /** A run that is reopened has a new place, which must name its caller again. */
  private OpenRun ready(Database database, String callerId, String runId) {
    OpenRun open = revival.ready(runId);
    database.write(session -> new RunPlace(session, runId).calledBy(callerId));
    return open;
  }

  private RunOpening opening(RunRequest caller, Mapping mapping, Map<String, String> values) {
    RunOptions options =
        RunOptions.DEFAULT.withMode(caller.mode()).withParams(values).withFull(caller.full());
    RunRequest.Range range = caller.range();
    if (range != null && CalledMappings.haveWatermark(project.folder(), mapping)) {
      options = options.withRange(range.since(), range.until());
    }
    return Mappings.validateRun(
        project, mapping, options, LocalDate.parse(Objects.requireNonNull(caller.day())));
  }

  private String start(
      RunDefinition caller, RunOpening opening, String cause, Optional<String> earlier) {
    return lifecycle
        .start(
            opening,
            "run " + caller.runId(),
            (session, runId) -> {
              Firings firings = Firings.lock(session, opening.mapping().name());
              if (!firings.runOf(cause).equals(earlier)) {
                throw new JobDeclinedException(
                    JobDeclinedException.Cause.TARGET_BUSY,
                    "Another delivery of the job has started the run");
              }
              firings.record(cause, runId);
              new RunPlace(session, runId).calledBy(caller.runId());
            })
        .id();
  }
}
