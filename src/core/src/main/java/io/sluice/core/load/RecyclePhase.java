package io.sluice.core.load;

import io.sluice.core.check.Judgement;
import io.sluice.core.check.Refusals;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.intake.ReenteredRows;
import io.sluice.core.errorstack.intake.StackIntake;
import io.sluice.core.errorstack.supersession.Rekeying;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.core.target.RefusedWrites;
import java.util.Optional;

/**
 * Adds the open rows that the run takes up, and applies stewards' fixes to new rows. Stewards may
 * go on editing until the step's first commit; the rows are then taken up again.
 */
final class RecyclePhase {
  /** The revision that the error stack had when its rows were taken up. */
  private static final StepState.Part<Long> REVISION =
      new StepState.Part<>("stack revision", Long.class);

  private RecyclePhase() {}

  static PhaseResult perform(Execution execution) {
    ErrorStack stack = prepare(execution);
    return execution.finish(
        session -> {
          take(session, execution, stack);
          return PhaseResults.done(session, execution);
        });
  }

  /** Whether a steward has edited the error stack since its rows were taken up. */
  static boolean isOutdated(Session session, Execution execution) {
    Optional<Long> taken = execution.state().find(session, REVISION);
    return taken.isPresent()
        && !PhaseResults.progress(session, execution).anyCommitted()
        && stack(session, execution).revision() != taken.get();
  }

  /** Takes the rows up again if they are outdated, and forgets all verdicts. */
  static void catchUp(Execution execution) {
    if (!execution.database().read(session -> isOutdated(session, execution))) {
      return;
    }
    ErrorStack stack = prepare(execution);
    execution.write(
        session -> {
          Refusals.create(session, take(session, execution, stack));
          execution.state().remove(session, Judgement.PART);
          execution.state().remove(session, RefusedWrites.PART);
        });
  }

  private static ErrorStack prepare(Execution execution) {
    PlannedStep load = execution.load();
    ErrorStack stack =
        new ReenteredRows(load, execution.database().read(session -> stack(session, execution)))
            .reenter(execution);
    Rekeying.run(execution, load, stack);
    if (load.plan().bare() && execution.database().read(new StackIntake(load, stack)::mayAddRows)) {
      // Committed first, because the intake reads the staging through a second connection.
      execution.write(
          session -> {
            StagedRows.widen(session, load);
            execution.state().put(session, StepState.PLAN, load.plan().withBare(false));
          });
    }
    if (stack.hasFixes()) {
      execution.write(new StackIntake(load, stack)::prepare);
    }
    return stack;
  }

  private static PlannedStep take(Session session, Execution execution, ErrorStack stack) {
    StepState state = execution.state();
    PlannedStep load = execution.load(state.get(session, StepState.PLAN));

    Extract extract = new StackIntake(load, stack).take(session, state.get(session, Extract.PART));
    state.put(session, Extract.PART, extract);
    state.put(session, REVISION, stack.revision());
    execution.log().progress(session, extract.counts());
    return load;
  }

  private static ErrorStack stack(Session session, Execution execution) {
    return ErrorStack.find(session, execution.run().mapping(), execution.step().name())
        .orElseThrow();
  }
}
