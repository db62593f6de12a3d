package io.sluice.connectors.load;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

@Slow
class DuckDbLoadTest {

  @Nested
  class ChecksCases extends ChecksContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class StrategiesCases extends StrategiesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class ErrorStackCases extends ErrorStackContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class RecoveryCases extends RecoveryContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }
}
