package io.sluice.core.run;

/**
 * A step whose {@code when} gave neither true nor false. The model sends it on, so that it fails.
 */
public final class Undecided {
  /** The step's message. */
  public static final String MESSAGE =
      "Its 'when' gave neither true nor false, so the step did nothing. FEEL gives null where a value is null or unlike things are compared. Test for that first, as in `pre.result.n != null and pre.result.n > 0`";

  private Undecided() {}
}
