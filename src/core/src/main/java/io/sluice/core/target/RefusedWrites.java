package io.sluice.core.target;

import io.sluice.core.step.StepState;

/**
 * A write that failed although its rows had passed the checks.
 *
 * @param inARow how many have done so since the search for the cause last found anything
 */
public record RefusedWrites(int inARow, String message) {
  public static final StepState.Part<RefusedWrites> PART =
      new StepState.Part<>("setback", RefusedWrites.class);
}
