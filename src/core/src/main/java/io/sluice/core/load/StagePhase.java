package io.sluice.core.load;

import io.sluice.core.check.Refusals;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.definition.TargetUpkeep;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.KnownColumns;
import io.sluice.core.errorstack.intake.StackIntake;
import io.sluice.core.flow.Flows;
import io.sluice.core.input.supply.ColumnDrift;
import io.sluice.core.input.supply.Supply;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.lineage.LineageTracing;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.mapping.Step;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.Arrivals;
import io.sluice.core.position.Renames;
import io.sluice.core.position.SourcePositions;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes the step's leases, plans it, and copies its input rows into staging. */
final class StagePhase {
  static final StepState.Part<KnownColumns> SOURCE_COLUMNS =
      new StepState.Part<>("source columns", KnownColumns.class);

  private StagePhase() {}

  static PhaseResult perform(Execution execution) {
    Parts parts = new Parts(execution);
    int splits = parts.triesSoFar();
    execution.attempt().commit(session -> begin(session, execution));
    Supply supply =
        Supply.of(execution.project(), execution.mapping(), execution.step(), execution.run());
    TargetUpkeep upkeep = new TargetUpkeep(execution, supply);
    upkeep.requireFreshStart();
    new SourcePositions(execution).prepare();
    Optional<Supply.Nothing> nothing = supply.prepare(execution);
    if (nothing.isPresent()) {
      return execution
          .attempt()
          .finish(
              session -> {
                boolean warns =
                    new StepNotes(session, execution.run().runId()).warn(execution.step().name());
                execution
                    .log()
                    .end(
                        session,
                        warns ? Status.WARNING : nothing.get().status(),
                        nothing.get().message(),
                        Counts.NONE);
                return PhaseResults.of(session, execution, PhaseResult.Outcome.NOTHING_TO_READ);
              });
    }
    return upkeep.before(
        newTarget -> {
          PlannedStep load =
              execution.attempt().commit(session -> plan(session, execution, supply));
          return parts
              .split(supply, load, splits, newTarget.orElse(null))
              .orElseGet(() -> stage(execution, supply, load));
        });
  }

  private static PhaseResult stage(Execution execution, Supply supply, PlannedStep load) {
    long staged = supply.stage(execution, load);
    return execution.finish(
        session -> {
          PlannedStep asStaged = execution.load(execution.state().get(session, StepState.PLAN));
          return finish(session, execution, asStaged, supply.filesReadOnce(), staged);
        });
  }

  private static boolean begin(Session session, Execution execution) {
    LoadStep step = execution.step();
    String runId = execution.run().runId();
    TableName target = Planner.targetNameOf(session, step);
    Renames.beforeStep(session, execution.project(), execution.mapping(), step);
    Leases.take(session, Leases.ofTarget(target), runId, execution.key());
    Leases.take(
        session,
        Leases.ofErrorStack(execution.run().mapping(), step.name()),
        runId,
        execution.key());
    step.lookups().values().stream()
        .filter(lookup -> lookup.insertMissing() != null)
        .flatMap(lookup -> session.dialect().catalog().nameOf(session, lookup.table()).stream())
        .forEach(table -> Leases.take(session, Leases.ofTarget(table), runId, execution.key()));
    execution.state().clear(session);
    Mapping mapping = execution.mapping();
    // The step's SQL may read the audit trail.
    List<Step> earlier = mapping.stepsBefore(step);
    StepLog.unrecorded(session, runId, mapping.name(), earlier).forEach(log -> log.skip(session));
    if (step.source() instanceof Source.Flow
        && execution
            .log()
            .read(session)
            .filter(last -> last.status() == Status.ERROR)
            .isPresent()) {
      Flows.forget(session, mapping, runId, step);
    }
    execution.log().startAgain(session);
    return true;
  }

  private static PlannedStep plan(Session session, Execution execution, Supply supply) {
    OpenRowPlans openRows = OpenRowPlans.read(session, execution);
    Planner planner = openRows.planner(session);
    SourceShape present = supply.shape(session, planner.target());
    ColumnDrift drift =
        new ColumnDrift(
            session, execution.run(), execution.step(), planner.target(), supply, present);
    SourceShape shape = drift.shapeWithOpenRows();
    LoadPlan plan = planner.plan(shape);
    DeletionGuard guard = new DeletionGuard(execution.mapping(), execution.step(), execution.run());
    guard.requireWholeInput(session.dialect().syntax().lexicon());
    guard.requireSameKey(session, plan.keys().names());
    ErrorStack stack =
        ErrorStack.ensure(
            session, execution.run().mapping(), execution.step().name(), plan.keys().signature());
    boolean bare =
        supply.copiesWithinDatabase()
            && !new StackIntake(execution.load(plan), stack).mayAddRows(session);
    PlannedStep load = execution.load(plan.withBare(bare));
    if (execution.attempt().checkpoint(Object.class).isEmpty() || !execution.hasStaging(session)) {
      execution.beginStaging(session, load);
    }
    Refusals.create(session, load);
    if (load.unit().isPresent() || plan.transform().takesBadRows()) {
      stack.widen(session);
    }
    if (load.hasSemanticKey()) {
      stack.index(session, "line_key");
    }
    if (!load.replays() && !load.isDryRun()) {
      KnownColumns.remember(session, stack, present);
    }
    drift.notes().forEach(note -> execution.log().note(session, note));
    execution.state().put(session, StepState.PLAN, load.plan());
    LineageTracing.record(session, execution, load.plan());
    openRows.planRekeying(session, shape);
    execution.state().put(session, SOURCE_COLUMNS, KnownColumns.of(present));
    return load;
  }

  static PhaseResult finish(
      Session session,
      Execution execution,
      PlannedStep load,
      Map<String, String> filesReadOnce,
      long staged) {
    StagedRows.table(load).analyze(session);
    long read = staged - Arrivals.dropRepeats(session, execution, load);
    // The next free id tells this execution's rows from all that are in the stack already.
    long batch = load.errorStack(session).orElseThrow().nextId(session);
    Extract extract =
        new Extract(
            read, load.plan().order().isEmpty() ? staged : read, batch, filesReadOnce, null, 0, 0);
    execution.state().put(session, Extract.PART, extract);
    execution.log().progress(session, extract.counts());
    return PhaseResults.done(session, execution);
  }
}
