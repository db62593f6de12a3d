package io.sluice.connectors.load;

import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresValuesTest {
  @Nested
  class OrderingCases extends OrderingContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }
  }

  @Nested
  class LateValuesCases extends LateValuesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }
  }

  @Nested
  class FlowLookupCases extends FlowLookupContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }
  }

  @Nested
  class ValuesCases extends ArraysContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }

    @Override
    String wholeSeconds() {
      return "timestamp(0)";
    }

    @ParameterizedTest
    @ValueSource(strings = {"C", "de_DE.UTF-8"})
    void moneyDoesNotDependOnTheLocale(String locale) {
      try {
        sql(
            "alter database %s set lc_monetary = '%s'"
                .formatted(database.rows("select current_database()").get(0), locale));
      } catch (IllegalStateException e) {
        Assumptions.abort("The server lacks the locale " + locale);
      }
      sql(
          "create table t (id int, m money, list money[])",
          "create table u (m numeric(9,2), same money)");
      sluice.csv("id,m,list", "1,1234.5,{7.25}");
      sluice.define(
          """
      flow: {f: {file: a.csv}}
      steps:
        - {name: file, source: {file: a.csv}, target: t}
        - {name: text, source: {flow: f}, target: t}
        - {name: onward, source: {table: t}, columns: {same: "m::numeric"}, target: u}
      """);
      sluice.run();

      assertRows(
          "select m::numeric, list[1]::numeric, count(*) from t group by 1, 2", "1234.50|7.25|2");
      assertRows("select distinct m, same::numeric from u", "1234.50|1234.50");
    }

    @Test
    void moneyReadsTheFilesSpelling() {
      sql(
          "create domain price as money",
          "create table t (id int, m money, p price, list price[])");
      sluice.csv(
          "id;m;p;list",
          "1;12,50;1.234,5;{\"7,25\",null}",
          "2;$1,234.50;0;[1.5]",
          "3;$12,50;0;",
          "4;1e17;0;");
      sluice.step("source: {file: a.csv, decimal: ','}, target: t");

      assertStep(sluice.run(), "warning read=4 inserted=2 rejected=2");
      assertRows(
          "select m::numeric, p::numeric, list[1]::numeric from t order by id",
          "12.50|1234.50|7.25",
          "1234.50|0.00|1.50");
    }

    @Test
    void ownTypesAreNeitherCutNorCarriedPastMidnight() {
      sql("create table t (z time(0) with time zone, n name)");
      sluice.csv("z,n", "23:59:59.9+02,a", "08:00+00," + "a".repeat(64));
      sluice.step(FILE_TO_T);

      assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
      assertRows("select z::text from t", "23:59:59+02");
    }

    @Test
    void aNotANumberRecyclesWithinTheDatabase() {
      sql(
          "create table src (id int, n numeric); insert into src values (10, 'NaN')",
          "create table t (id int primary key check (id < 9), n numeric(9,2))");
      sluice.step("source: {table: src}, target: t, strategy: incremental_update");
      sluice.run();
      sluice.fix("id=10", "id=1");
      sluice.replay();

      assertRows("select n::text from t", "NaN");
    }
  }
}
