package io.sluice.connectors.history;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;

@Slow
class DuckDbHistoryTest extends HistoryContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.duckdb();
  }

  @Override
  long firstSeed() {
    return 0;
  }
}
