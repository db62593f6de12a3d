package io.sluice.core.input.supply;

import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;

/**
 * How a supply splits its rows under {@code partitions}. Each call may come in another process, so
 * it keeps what it has settled in the step's state.
 */
public interface Division {

  /** Refuses a source that cannot be split as the step asks. It reads no rows. */
  default void check() {}

  /** Settles the parts, and returns their number. With only one, the supply stages as ever. */
  int divide(Execution execution, PlannedStep load);

  /**
   * Stages one part as if it were all, and returns the number of its rows.
   *
   * @param load with scratch tables of the part's own
   * @param part from 1, in the order of the rows
   */
  long stage(Execution execution, PlannedStep load, int part);

  /** Fails unless the parts together are the source, and leaves the notes on them. */
  void confirm(Execution execution, long rows);
}
