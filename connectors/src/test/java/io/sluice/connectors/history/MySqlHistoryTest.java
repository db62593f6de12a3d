package io.sluice.connectors.history;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.TestDatabase;

@OnMySql
class MySqlHistoryTest extends HistoryContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.mysql();
  }

  @Override
  long firstSeed() {
    return 30_000;
  }
}
