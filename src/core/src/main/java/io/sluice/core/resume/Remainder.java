package io.sluice.core.resume;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.flow.SharedNodes;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.JobLog;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.Checkpoints;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingEdit;
import io.sluice.core.mapping.Pre;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.OpenRows;
import io.sluice.core.run.Retake;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunState;
import io.sluice.core.run.SqlJob;
import io.sluice.core.run.SqlTask;
import io.sluice.core.step.StepState;
import io.sluice.core.target.CommittedChunks;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a run that has failed or is suspended has done for good, and what it has left to do. */
public final class Remainder {
  private final Session session;
  private final String runId;
  private final Mapping mapping;
  private final RunResult result;
  private final Map<String, Retake.Kind> committed = new HashMap<>();
  private final Map<SqlTask, RunState.Answered> hooks = new LinkedHashMap<>();

  public Remainder(Session session, String runId) {
    this.session = session;
    this.runId = runId;
    RunRecords records = new RunRecords(session, runId);
    mapping = records.mapping();
    result = records.result();
    result
        .steps()
        .forEach(step -> leftOf(step).ifPresent(kind -> committed.put(step.name(), kind)));
    for (JobLog.Ended hook : new JobLog(session, runId).ended("pre", "post")) {
      hooks.put(
          new SqlTask(hook.phase(), hook.step()),
          new RunState.Answered(
              hook.result() == null ? null : Json.read(hook.result(), SqlJob.Outcome.class),
              hook.failure()));
    }
  }

  private Optional<Retake.Kind> leftOf(StepResult step) {
    if (step.status() == Status.SUCCESS || step.status() == Status.WARNING) {
      return Optional.of(Retake.Kind.NOTHING);
    }
    if (step.status() == Status.SKIPPED) {
      return Optional.empty();
    }
    if (new OpenRows(session, log(step.name())).areWritten()) {
      return Optional.of(Retake.Kind.OPEN_ROWS);
    }
    return Checkpoints.exists(session, runId, step.name())
        ? Optional.of(Retake.Kind.CHECKPOINT)
        : Optional.empty();
  }

  public Mapping mapping() {
    return mapping;
  }

  RunResult result() {
    return result;
  }

  StepLog log(String step) {
    return new StepLog(runId, mapping.name(), step);
  }

  /** What is left of a step that has committed something. */
  Optional<Retake.Kind> retakeOf(String step) {
    return Optional.ofNullable(committed.get(step));
  }

  /** In the mapping's order. */
  List<StepResult> failedSteps() {
    return result.steps().stream().filter(step -> step.status() == Status.ERROR).toList();
  }

  /** What each {@code pre} and {@code post} that has run gave. */
  Map<SqlTask, RunState.Answered> hooks() {
    return hooks;
  }

  /**
   * The SQL whose failure is an error of the run. A {@code pre} that lets the steps run is none.
   */
  List<SqlTask> failedSql() {
    boolean preGates = mapping.pre() != null && mapping.pre().runSteps() == Pre.RunSteps.ON_SUCCESS;
    return Stream.concat(
            failedSteps().stream()
                .filter(step -> mapping.step(step.name()) instanceof SqlStep)
                .map(step -> SqlTask.step(step.name())),
            hooks.entrySet().stream()
                .filter(
                    hook ->
                        hook.getValue().failure() != null && (preGates || !hook.getKey().isPre()))
                .map(Map.Entry::getKey))
        .toList();
  }

  /** The nodes that committed rows have come from. */
  Set<String> loadedNodes() {
    return SharedNodes.usedBy(mapping, committed::containsKey);
  }

  Set<String> sharedNodes() {
    Set<String> shared = loadedNodes();
    shared.retainAll(SharedNodes.usedBy(mapping, step -> !committed.containsKey(step)));
    return shared;
  }

  /**
   * The parts of the mapping that have failed with nothing committed, as {@link MappingEdit} names
   * them.
   */
  public Set<String> editable() {
    Set<String> parts = new HashSet<>();
    failedSql().forEach(task -> parts.add(task.toString()));
    failedSteps().stream()
        .filter(step -> !committed.containsKey(step.name()) && !hasWritten(step))
        .forEach(step -> parts.add(MappingEdit.step(step.name())));
    return parts;
  }

  /** Whether the job is one of a step that has written nothing, and cannot have. */
  public boolean hasCommittedNothing(JobRecord job) {
    if (job.phase().equals("pre")
        || job.phase().equals("post")
        || job.step().isEmpty()
        || committed.containsKey(job.step())) {
      return false;
    }
    Optional<StepResult> step = log(job.step()).read(session);
    // A SQL step is recorded as running only while it commits by itself.
    return mapping.step(job.step()) instanceof SqlStep
        ? step.filter(found -> found.status() == Status.RUNNING).isEmpty()
        : step.filter(
                found ->
                    hasWritten(found)
                        || (found.status() == Status.RUNNING
                            && StepState.exists(session, runId, CommittedChunks.PART)))
            .isEmpty();
  }

  static boolean hasWritten(StepResult step) {
    return Stream.of(Count.INSERTED, Count.UPDATED, Count.DELETED)
        .anyMatch(count -> step.counts().of(count) > 0);
  }

  /**
   * The run's mapping with the edits to these parts, and to the nodes that only they have needed.
   */
  public MappingEdit edit(Mapping file, Set<String> parts) {
    Set<String> nodes = SharedNodes.usedBy(file, step -> parts.contains(MappingEdit.step(step)));
    nodes.removeAll(loadedNodes());
    Set<String> editable = new HashSet<>(parts);
    nodes.forEach(node -> editable.add(MappingEdit.node(node)));
    return MappingEdit.of(mapping, file, editable);
  }
}
