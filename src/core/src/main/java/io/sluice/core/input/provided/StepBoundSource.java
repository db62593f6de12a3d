package io.sluice.core.input.provided;

import io.sluice.core.database.Session;
import io.sluice.core.step.Execution;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.source.SourceRequest;

/** One of Sluice's own sources, which needs more than a request gives, such as the work schema. */
public interface StepBoundSource extends RowSource {
  /** The source that reads for this execution, and hears of its commit. */
  StepBoundSource boundTo(Execution execution);

  /** Gets rows ready for the read. Unlike that, it runs outside any transaction. */
  void beforeRead(SourceRequest request);

  /** Takes over the position, in the transaction that ends the load. Sluice then keeps none. */
  void commit(Session session, SourceRequest request);
}
