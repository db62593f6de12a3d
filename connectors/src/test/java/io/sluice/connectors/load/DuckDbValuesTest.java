package io.sluice.connectors.load;

import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class DuckDbValuesTest {
  @Nested
  class OrderingCases extends OrderingContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class FlowLookupCases extends FlowLookupContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class ValuesCases extends ValuesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }

    @Override
    String wholeSeconds() {
      return "timestamp_s";
    }

    @Test
    void aParquetStringStaysAString() {
      sql(
          "copy (select '123' as s, 123 as n, date '2024-02-29' as d, ['a'] as l) to '%s'"
              .formatted(folder.resolve("a.parquet")),
          "create table t (s json, n json, d json, l json)");
      sluice.step("source: {file: a.parquet}, target: t");
      sluice.run();

      assertRows("select concat_ws(' ', s, n, d, l) from t", "\"123\" 123 \"2024-02-29\" [\"a\"]");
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
  }
}
