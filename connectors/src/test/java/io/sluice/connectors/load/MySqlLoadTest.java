package io.sluice.connectors.load;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.TestDatabase;

@OnMySql
class MySqlLoadTest extends LoadSuite {
  @Override
  TestDatabase database() {
    return TestDatabase.mysql();
  }
}
