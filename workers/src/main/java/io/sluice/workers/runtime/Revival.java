package io.sluice.workers.runtime;

import io.sluice.bpmn.Deployments;
import io.sluice.bpmn.ProcessIds;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingEdit;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.project.Project;
import io.sluice.core.resume.Edits;
import io.sluice.core.resume.FailedRuns;
import io.sluice.core.resume.Remainder;
import io.sluice.core.resume.Reopening;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.FailedRun;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunEnding;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunState;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.WorkerContext;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Gets a run ready to be carried on: it reopens one that failed, and takes up edits to a failed
 * step.
 */
final class Revival {
  private final WorkerContext context;
  private final Project project;
  private final Lifecycle lifecycle;
  private final FailedRuns failedRuns;

  Revival(WorkerContext context, Lifecycle lifecycle) {
    this.context = context;
    this.project = context.project();
    this.lifecycle = lifecycle;
    this.failedRuns = new FailedRuns(project);
  }

  OpenRun ready(String mappingOrRunId) {
    Optional<FailedRun> failed = failedRuns.toResume(mappingOrRunId);
    if (failed.isPresent()) {
      reopen(failed.get());
      return lifecycle.unfinished(failed.get().id(), "resume");
    }
    OpenRun open = lifecycle.unfinished(mappingOrRunId, "resume");
    if (open.run().status().hasEnded() || open.instanceKey() == null) {
      return open;
    }
    takeUpEdits(open);
    return lifecycle.unfinished(open.id(), "resume");
  }

  private void reopen(FailedRun failed) {
    RunSummary run = failed.run();
    Database database = project.database(run.connection());
    new RunEnding(database, run.id()).tidy();
    Remainder remainder = database.read(session -> new Remainder(session, run.id()));
    Mapping file =
        project.folder().mappingNames().contains(run.mapping())
            ? project.folder().mapping(run.mapping())
            : remainder.mapping();
    MappingEdit edit = checked(remainder.edit(file, remainder.editable()), failed.request());
    Mapping mapping = edit.mapping();
    Deployments.check(project.folder(), mapping);
    Deployments.withOtherWork(
            project.folder(),
            mapping,
            run.mode().replays()
                ? ProcessIds.replayOf(run.mapping())
                : ProcessIds.of(run.mapping()))
        .ifPresent(
            model -> {
              throw SluiceException.invalid(
                  "Run %s cannot be resumed: %s has other tasks than the mapping's steps, and they would run twice. Start a new run at the failed step, with `sluice run %s --from STEP`"
                      .formatted(run.id(), model, run.mapping()));
            });
    Reopening.reopen(
        database,
        run.id(),
        context.engine().id(),
        edit,
        !Deployments.isDrawn(project.folder(), mapping));
  }

  private void takeUpEdits(OpenRun open) {
    Database database = project.database(open.run().connection());
    Remainder remainder = database.read(session -> new Remainder(session, open.id()));
    Optional<JobRecord> stuck = failedJob(database, open);
    Mapping file;
    try {
      file = project.folder().mapping(open.run().mapping());
    } catch (SluiceException e) {
      database.write(session -> new Edits(session, open.id()).leaveAll(e));
      return;
    }
    RunRequest request = database.read(session -> RunDefinition.read(session, open.id())).request();
    MappingEdit edit =
        checked(
            remainder.edit(
                file, stuck.map(job -> Set.of(MappingEdit.step(job.step()))).orElse(Set.of())),
            request);
    if (edit.taken().isEmpty()
        || fitsInstance(stuck.orElseThrow(), remainder.mapping(), edit.mapping())) {
      database.write(session -> new Edits(session, open.id()).apply(edit));
    } else if (isReplaceable(database, open, file)) {
      replaceInstance(database, open, stuck.orElseThrow().step());
    } else {
      database.write(
          session ->
              new Edits(session, open.id())
                  .leaveAll(
                      SluiceException.invalid(
                          "it needs a new process instance, and the run's own was started by another client, is of a drawn model, or has steps side by side.")));
    }
  }

  /** The job at which a step that has committed nothing has failed, and suspended the run. */
  private Optional<JobRecord> failedJob(Database database, OpenRun open) {
    RunSummary run = open.run();
    if (run.status() != Status.SUSPENDED
        || Attempt.stoppedOnRequest(run.id()).equals(run.message())) {
      return Optional.empty();
    }
    return database.read(
        session -> {
          RunRecords records = new RunRecords(session, run.id());
          return records.jobs().stream()
              .filter(job -> Objects.equals(job.key(), open.incidentJobKey()) && !job.hasEnded())
              .filter(job -> new Remainder(session, run.id()).hasCommittedNothing(job))
              .findFirst();
        });
  }

  /** The instance has the step's strategy and condition, and a load under way has its plan. */
  private static boolean fitsInstance(JobRecord stuck, Mapping before, Mapping after) {
    return (stuck.phase().equals(RunControl.SUSPEND_PHASE)
            || before.step(stuck.step()) instanceof SqlStep)
        && Deployments.haveSameSteps(before, after);
  }

  private boolean isReplaceable(Database database, OpenRun open, Mapping mapping) {
    return context.engine().has(open)
        && !open.run().mode().isDry()
        && !new AuditTrail(project).mapping(open.run()).order().isSideBySide()
        && !Deployments.isDrawn(project.folder(), mapping)
        && database.read(session -> new RunState(session, open.id()).opener()).isEmpty();
  }

  /** A kill in between leaves a failed run, which the next {@code resume} takes. */
  private void replaceInstance(Database database, OpenRun open, String step) {
    RunSummary run = open.run();
    database.write(
        session -> {
          StepLog log = new StepLog(run.id(), run.mapping(), step);
          if (log.read(session).filter(found -> found.status() == Status.ERROR).isEmpty()) {
            log.record(session, Status.ERROR, run.message(), session.database().now());
          }
        });
    failedRuns.prepareEnd(database, run.id());
    if (new RunEnding(database, run.id()).fail()) {
      lifecycle.cancel(Objects.requireNonNull(open.instanceKey()));
      database.read(session -> FailedRun.find(session, run.id())).ifPresent(this::reopen);
    }
  }

  private MappingEdit checked(MappingEdit edit, RunRequest request) {
    if (!edit.taken().isEmpty()) {
      Mappings.validateEdit(project, edit.mapping(), request);
    }
    return edit;
  }
}
