package io.sluice.connectors.load;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class PositionsTest {

  @Nested
  @Slow
  class OnDuckDb extends PositionsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class OnPostgres extends PositionsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }
  }

  @Nested
  @Slow
  class OnMariaDb extends PositionsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }
}
