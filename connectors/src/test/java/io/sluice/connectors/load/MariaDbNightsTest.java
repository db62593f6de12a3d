package io.sluice.connectors.load;

import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class MariaDbNightsTest {
  @Nested
  class Parameters extends OpenRowParametersContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }
}
