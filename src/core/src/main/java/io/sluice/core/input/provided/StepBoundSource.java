package io.sluice.core.input.provided;

import io.sluice.core.step.Execution;
import io.sluice.spi.source.RowSource;

/** One of Sluice's own sources, which needs more than a request gives, such as the work schema. */
public interface StepBoundSource extends RowSource {
  /** The source that reads for this execution, and hears of its commit. */
  RowSource boundTo(Execution execution);
}
