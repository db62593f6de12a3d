package io.sluice.core.run;

import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.RunStep;

/** Starts the runs that {@code run} steps ask for. */
public interface CalledRuns {
  /**
   * Gets the step's run going, and returns its id. Asked again, it carries the same run on, unless
   * that was aborted or given up.
   */
  String carryOn(RunDefinition caller, RunStep step);
}
