package io.sluice.connectors.load;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class FlowErrorsTest {
  @Nested
  @Slow
  class OnDuckDb extends FlowErrorsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class OnPostgres extends FlowErrorsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }
  }

  @Nested
  @Slow
  class OnMariaDb extends FlowErrorsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }
}
