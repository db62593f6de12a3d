package io.sluice.connectors.load;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;

@Slow
class SqliteLoadTest extends LoadSuite {
  @Override
  TestDatabase database() {
    return TestDatabase.sqlite();
  }
}
