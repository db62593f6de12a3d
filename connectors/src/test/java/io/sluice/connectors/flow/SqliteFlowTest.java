package io.sluice.connectors.flow;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;

@Slow
class SqliteFlowTest extends FlowContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.sqlite();
  }
}
