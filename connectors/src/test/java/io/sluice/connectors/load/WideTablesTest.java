package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@Slow
class WideTablesTest {
  @Nested
  class OnDuckDb extends WideTablesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }

    @Override
    int width() {
      return 599;
    }
  }

  @Nested
  class OnPostgres extends WideTablesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }

    @Override
    int width() {
      return 1579;
    }

    @Test
    void paddedTextsOfManyColumnsFitARowOfStaging() {
      List<String> names = IntStream.range(0, 250).mapToObj(i -> "c" + i).toList();
      sql(
          "create table t (id int primary key, %s char(20))"
              .formatted(String.join(" char(20), ", names)));
      sluice.csv("id," + String.join(",", names), "1" + ",\"%-20s\"".formatted("abc").repeat(250));
      sluice.step(FILE_TO_T);

      assertStep(sluice.run(), "success read=1 inserted=1");
    }

    @Test
    void refusesAStepThatLeavesNoRoom() {
      sql("create table t (c1 int)");
      sluice.csv(each(i -> "c" + i) + ",a,b,c,d,e,f,g,h,i,j");
      sluice.step(FILE_TO_T);
      assertThatThrownBy(sluice::run).hasMessageContainingAll("too wide", "1600");
    }
  }

  @Nested
  class OnMariaDb extends WideTablesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }

    /** InnoDB has no room in a row for so many texts of any length. */
    @Override
    String text() {
      return "varchar(1)";
    }

    @Override
    int width() {
      return 599;
    }
  }
}
