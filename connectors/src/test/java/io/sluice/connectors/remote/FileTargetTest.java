package io.sluice.connectors.remote;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class FileTargetTest {
  @Nested
  class OnPostgres extends FileTargetContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }

    @Override
    String ownColumns() {
      return "seen timestamp, zoned timestamptz, clock time, bytes bytea, doc jsonb, tags text[], exact numeric, token uuid";
    }

    @Override
    String ownValues() {
      return "'2024-03-04 05:06:07.123456', '2024-03-04 05:06:07+02', '08:30:00.5', '\\x00ff', '{\"a\": [1, \"x\"]}', '{a,\"b c\"}', 1234567890123456789012345678901234567890.12345, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'";
    }
  }

  @Slow
  @Nested
  class OnDuckDb extends FileTargetContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }

    @Override
    String ownColumns() {
      return "seen timestamp, huge hugeint";
    }

    @Override
    String ownValues() {
      return "'2024-03-04 05:06:07.123456', 170141183460469231731687303715884105727";
    }
  }

  @Slow
  @Nested
  class OnSqlite extends FileTargetContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.sqlite();
    }

    @Override
    String ownColumns() {
      return "seen timestamp";
    }

    @Override
    String ownValues() {
      return "'2024-03-04 05:06:07.123456'";
    }
  }

  @Slow
  @Nested
  class OnMariaDb extends FileTargetContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }

    @Override
    String ownColumns() {
      return "seen datetime(6), huge bigint unsigned";
    }

    @Override
    String ownValues() {
      return "'2024-03-04 05:06:07.123456', 18446744073709551615";
    }
  }
}
