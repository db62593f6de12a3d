package io.sluice.core.load;

import io.sluice.core.SluiceException;
import io.sluice.core.check.Judgement;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.delivery.FileMoves;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.position.SourcePositions;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.run.RunState;
import io.sluice.core.step.Execution;
import io.sluice.core.step.StepState;

/** Drops the staging and frees the leases, however the step went. */
final class DropPhase {
  /**
   * After this many new rows, the planner must learn the error stack's size before the next run.
   */
  private static final long MANY_ROWS = 1_000;

  private DropPhase() {}

  static PhaseResult perform(Execution execution) {
    // The rows that were kept of the load are not replaced by those of its replay.
    if (!execution.step().keep().after().isEmpty() && !execution.run().ownRowsOnly()) {
      keep(execution);
    }
    Checkpoints.setAside(execution);
    new SourcePositions(execution).afterCommit();
    new FileMoves(execution).afterLoad();
    return execution
        .attempt()
        .finish(
            session -> {
              new RunState(session, execution.run().runId()).settle(execution.log());
              PhaseResult result = PhaseResults.done(session, execution);
              execution.scratch().dropAll(session);
              if (result.badRows() >= MANY_ROWS) {
                ErrorStack.find(session, execution.run().mapping(), execution.step().name())
                    .ifPresent(
                        stack -> session.dialect().workspace().analyze(session, stack.table()));
              }
              execution.state().clear(session);
              Leases.release(session, execution.run().runId(), execution.key());
              return result;
            });
  }

  /** The step has ended by now, so a fault here is only added to its message. */
  private static void keep(Execution execution) {
    try {
      execution.attempt().commit(session -> keep(session, execution));
    } catch (DatabaseException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        throw e;
      }
      execution
          .attempt()
          .commit(
              session -> {
                StepResult step = execution.log().read(session).orElseThrow();
                String before = step.message() == null ? "" : step.message() + " ";
                execution
                    .log()
                    .end(
                        session,
                        step.status(),
                        before + "The rows could not be kept: " + e.getMessage(),
                        step.counts());
                return step;
              });
    }
  }

  private static boolean keep(Session session, Execution execution) {
    StepState state = execution.state();
    Status status = execution.log().read(session).map(StepResult::status).orElse(Status.SKIPPED);
    boolean keeps =
        TraceStore.isWanted(execution.step().keep(), status)
            && !execution.run().request().mode().isDry()
            && state.find(session, Extract.PART).isPresent()
            && execution.hasStaging(session);
    if (keeps) {
      new TraceStore(
              execution.load(state.get(session, StepState.PLAN)),
              state.find(session, Judgement.PART))
          .keep(
              session,
              state.get(session, StagePhase.SOURCE_COLUMNS),
              state.get(session, Extract.PART).files());
    }
    return keeps;
  }
}
