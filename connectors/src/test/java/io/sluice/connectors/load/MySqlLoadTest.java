package io.sluice.connectors.load;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

@OnMySql
class MySqlLoadTest extends LoadSuite {
  @Override
  TestDatabase database() {
    return TestDatabase.mysql();
  }

  @Nested
  class HalvesCases extends HalvesContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class NarrowTextsCases extends NarrowTextsContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class UndoCases extends UndoContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }
}
