package io.sluice.connectors.flow;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;

@Slow
class DuckDbFlowTest extends FlowContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.duckdb();
  }
}
