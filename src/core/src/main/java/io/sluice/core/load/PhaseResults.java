package io.sluice.core.load;

import io.sluice.core.check.Judgement;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.ErrorHandling;
import io.sluice.core.step.Execution;
import io.sluice.core.target.CommittedChunks;
import java.util.Optional;

/** Tells the model how a phase went, from what the phase has left in the work schema. */
final class PhaseResults {
  private PhaseResults() {}

  static PhaseResult done(Session session, Execution execution) {
    return of(session, execution, PhaseResult.Outcome.DONE);
  }

  static PhaseResult of(Session session, Execution execution, PhaseResult.Outcome outcome) {
    Optional<Judgement> judgement = execution.state().find(session, Judgement.PART);
    StepResult step =
        execution
            .log()
            .read(session)
            .orElse(new StepResult(execution.step().name(), Status.SKIPPED, null, Counts.NONE));
    long stored = step.counts().of(Count.REJECTED) + step.counts().of(Count.HELD);
    ErrorHandling errors = execution.step().errors();
    return new PhaseResult(
        outcome,
        errors.policy().keyword(),
        errors.autoTrace(),
        step.status().hasEnded() ? stored : judgement.map(Judgement::badRows).orElse(0L),
        judgement.map(Judgement::termination).isEmpty(),
        step,
        0);
  }

  static CommittedChunks progress(Session session, Execution execution) {
    return execution.state().find(session, CommittedChunks.PART).orElse(CommittedChunks.NONE);
  }

  /** Ends the step in error. Its counts are those of what it has committed, if anything. */
  static void fail(Session session, Execution execution, String message, Counts otherwise) {
    CommittedChunks progress = progress(session, execution);
    String kept =
        progress.anyCommitted()
            ? " The %d rows committed before that stay.".formatted(progress.counts().rowsIn())
            : "";
    execution
        .log()
        .end(
            session,
            Status.ERROR,
            kept.isEmpty() ? message : sentence(message) + kept,
            progress.anyCommitted() ? progress.counts() : otherwise);
  }

  static String sentence(String text) {
    return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
  }
}
