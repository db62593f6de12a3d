package io.sluice.connectors.load;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@Slow
class MariaDbValuesTest {
  @Nested
  class OrderingCases extends OrderingContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class LateValuesCases extends LateValuesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class FlowLookupCases extends FlowLookupContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }
  }

  @Nested
  class ValuesCases extends ValuesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }

    @Override
    String wholeSeconds() {
      return "datetime";
    }

    @Test
    void aGeometryKeepsItsReferenceSystem() {
      sql(
          "create table src (id int, g geometry); insert into src values (10, st_geomfromtext('POINT(1 2)', 4326)), (2, point(3, 4))",
          "create table t (id int primary key check (id < 9), g point)");
      sluice.step("source: {table: src}, target: t, strategy: incremental_update");
      sluice.run();
      sluice.fix("id=10", "id=1");
      sluice.replay();

      assertRows(
          "select st_srid(g), st_astext(g) from t order by id", "4326|POINT(1 2)", "0|POINT(3 4)");
    }
  }
}
