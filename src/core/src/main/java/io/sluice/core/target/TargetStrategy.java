package io.sluice.core.target;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Match;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.step.PlannedStep;

/**
 * A way to bring checked rows into a target: what each row would do there, and the statements that
 * do it.
 */
public interface TargetStrategy extends Strategy {
  static TargetStrategy of(PlannedStep load) {
    return (TargetStrategy) load.strategy();
  }

  Match classify(PlannedStep load);

  Statements statements(JudgedRows delta);
}
