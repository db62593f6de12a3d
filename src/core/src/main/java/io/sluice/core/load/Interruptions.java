package io.sluice.core.load;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.OnFailure;
import io.sluice.core.mapping.Recovery;
import io.sluice.core.run.Retake;
import io.sluice.core.step.Execution;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a stop, a crash or a failure in a phase does to its step, by its {@code recovery} and {@code
 * on_failure}.
 */
record Interruptions(Phase phase, Execution execution) {

  /** Performs the phase, unless the step is not to go on. */
  PhaseResult around(Supplier<PhaseResult> work) {
    try {
      if (phase != Phase.TRACE && phase != Phase.DROP) {
        heed();
      }
      if (phase == Phase.TRACE && mustKeepItsPlace()) {
        throw new SluiceException(
            SluiceException.Kind.NEEDS_ATTENTION,
            "Step '%s' has committed rows, and its errors.policy forbids the rest, because the target has changed. Only an abort can end it"
                .formatted(execution.step().name()),
            null);
      }
      return work.get();
    } catch (Execution.StagingLostException e) {
      if (endStep()) {
        throw interrupted("by a crash of the database");
      }
      return execution
          .attempt()
          .finish(session -> PhaseResults.of(session, execution, PhaseResult.Outcome.STAGING_LOST));
    } catch (SluiceException e) {
      boolean endsStep =
          e.kind() == SluiceException.Kind.FAILED || e.kind() == SluiceException.Kind.INVALID;
      if (endsStep && phase != Phase.DROP && mustKeepItsPlace()) {
        throw new SluiceException(SluiceException.Kind.NEEDS_ATTENTION, e.getMessage(), e);
      }
      throw e;
    }
  }

  void recordFailure(Session session, Retake.@Nullable Kind retake, String message) {
    if (phase == Phase.STAGE && retake != Retake.Kind.CHECKPOINT) {
      execution.log().start(session);
    }
    if (execution.attempt().stopRequested() && endStep()) {
      // The stop has ended the step, and the run goes on as after any error.
      new RunLog(session, execution.run().runId()).requestStop(false);
    }
    Optional<StepResult> step = execution.log().read(session);
    if (step.isPresent() && !step.get().status().hasEnded()) {
      PhaseResults.fail(session, execution, message, step.get().counts());
    }
  }

  /** Such a step would be tried again from its first row, and write the committed ones twice. */
  private boolean mustKeepItsPlace() {
    return execution.step().onFailure() == OnFailure.SUSPEND
        && execution
            .database()
            .read(session -> PhaseResults.progress(session, execution))
            .anyCommitted();
  }

  private void heed() {
    Attempt attempt = execution.attempt();
    if (endStep() && attempt.followsInterruption()) {
      throw interrupted("by a crash");
    }
    // Before its first phase, a step has not been interrupted.
    if (endStep() && attempt.stopRequested() && phase != Phase.STAGE) {
      throw interrupted("by a stop");
    }
    // A step that commits in chunks is stopped at its next commit.
    if (phase != Phase.APPLY || !execution.step().recovery().resumes()) {
      attempt.stopIfRequested();
    }
  }

  private boolean endStep() {
    return execution.step().recovery().strategy() == Recovery.Mode.FAIL;
  }

  private static SluiceException interrupted(String how) {
    return SluiceException.failed(
        "The step was interrupted %s, and its recovery.strategy is 'fail'. Nothing was loaded"
            .formatted(how));
  }
}
