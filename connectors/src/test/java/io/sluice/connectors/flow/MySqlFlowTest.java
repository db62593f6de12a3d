package io.sluice.connectors.flow;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.TestDatabase;

@OnMySql
class MySqlFlowTest extends FlowContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.mysql();
  }
}
