package io.sluice.core.load;

import io.sluice.core.ledger.StepResult;
import java.util.Locale;

/**
 * What a phase tells the model, whose gateways decide what comes next.
 *
 * @param policy the step's {@code errors.policy}
 * @param badRows the rows rejected or held, once they have been checked
 * @param withinLimits false where {@code errors.max}, {@code max_delete} or an empty input
 *     terminates the step
 * @param step the step's row in the audit trail, as the phase left it
 * @param parts 0 unless the outcome is {@code SPLIT}
 */
public record PhaseResult(
    Outcome outcome,
    String policy,
    boolean autoTrace,
    long badRows,
    boolean withinLimits,
    StepResult step,
    int parts) {

  PhaseResult splitInto(int count) {
    return new PhaseResult(Outcome.SPLIT, policy, autoTrace, badRows, withinLimits, step, count);
  }

  /** How the phase went. */
  public enum Outcome {
    DONE,
    /** From stage: there is no file to read, so the step is skipped. */
    NOTHING_TO_READ,
    /** From stage: the rows are yet to be staged, in parts. */
    SPLIT,
    /** From any phase between stage and drop: a database crash emptied the staging. Stage again. */
    STAGING_LOST,
    /** From apply: another writer changed the target, or a steward the error stack. Check again. */
    TARGET_CHANGED,
    /** From apply: the database refused rows. Isolate them, then check again. */
    ROWS_REFUSED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
