package io.sluice.connectors.load;

import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class PostgresValuesTest {
  @Nested
  class OrderingCases extends OrderingContract {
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
  class ValuesCases extends ValuesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }

    @Override
    String wholeSeconds() {
      return "timestamp(0)";
    }

    @Test
    void aJsonArrayLoadsIntoAnArray() {
      sql("create table t (id int, tags text[], ns int[], days date[])");
      sluice.write(
          "a.jsonl",
          """
      {"id":1,"tags":["a\\u00e9\\n","b,c","NULL",null],"ns":[1,null,"3"],"days":["2024-02-29"]}
      {"id":2,"tags":[],"ns":[1.5]}
      {"id":3,"days":["03/04/2024"]}
      """);
      sluice.step("source: {file: a.jsonl}, target: t");

      assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
      assertRows(
          "select tags[1], tags[2], tags[3], tags[4], ns[2], ns[3], days[1] from t",
          "aé\n|b,c|NULL|~|~|3|2024-02-29");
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
