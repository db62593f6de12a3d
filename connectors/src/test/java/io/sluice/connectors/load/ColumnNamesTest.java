package io.sluice.connectors.load;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class ColumnNamesTest {
  @Nested
  @Slow
  class OnDuckDb extends ColumnNamesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class OnPostgres extends ColumnNamesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }
  }

  @Nested
  @Slow
  class OnMariaDb extends ColumnNamesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }
}
