package io.sluice.connectors.flow;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;

@Slow
class MariaDbFlowTest extends FlowContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.mariadb();
  }
}
