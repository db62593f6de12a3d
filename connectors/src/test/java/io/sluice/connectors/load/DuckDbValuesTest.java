package io.sluice.connectors.load;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@Slow
class DuckDbValuesTest {
  @Nested
  class OrderingCases extends OrderingContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }
  }

  @Nested
  class LateValuesCases extends LateValuesContract {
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
  class ValuesCases extends ArraysContract {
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
  }
}
