package io.sluice.connectors.history;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;

@Slow
class MariaDbHistoryTest extends HistoryContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.mariadb();
  }

  @Override
  long firstSeed() {
    return 20_000;
  }
}
