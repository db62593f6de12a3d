package io.sluice.connectors.load;

import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

/** Every rule of a load, for a database that no other test class names. */
abstract class LoadSuite {
  abstract TestDatabase database();

  @Nested
  class ChecksCases extends ChecksContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class StrategiesCases extends StrategiesContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class ErrorStackCases extends ErrorStackContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class RecoveryCases extends RecoveryContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class OpenRowParametersCases extends OpenRowParametersContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class LateKeysCases extends LateKeysContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class FullExtractsCases extends FullExtractsContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class StickingEditsCases extends StickingEditsContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class OrderingCases extends OrderingContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class LateValuesCases extends LateValuesContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class FlowLookupCases extends FlowLookupContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class ValuesCases extends ValuesContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }

    @Override
    String wholeSeconds() {
      return "datetime(0)";
    }
  }

  @Nested
  class AbsentColumnsCases extends AbsentColumnsContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class ColumnNamesCases extends ColumnNamesContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class FreedValuesCases extends FreedValuesContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class PositionsCases extends PositionsContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class ReplacingCases extends ReplacingContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class FirstLoadCases extends FirstLoadContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class UnitsCases extends UnitsContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class HttpNodeCases extends HttpNodeContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class WideTablesCases extends WideTablesContract {
    @Override
    int width() {
      return 599;
    }

    @Override
    String text() {
      return "varchar(1)";
    }

    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class FlowErrorsCases extends FlowErrorsContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }

  @Nested
  class DocumentNodesCases extends DocumentNodesContract {
    @Override
    TestDatabase newDatabase() {
      return database();
    }
  }
}
