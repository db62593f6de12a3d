package io.sluice.connectors.load;

import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class DuckDbNightsTest {
  @Nested
  class Parameters extends OpenRowParametersContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }
}
