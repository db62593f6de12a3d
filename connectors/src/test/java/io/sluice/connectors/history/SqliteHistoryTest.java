package io.sluice.connectors.history;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;

@Slow
class SqliteHistoryTest extends HistoryContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.sqlite();
  }

  @Override
  long firstSeed() {
    return 40_000;
  }
}
