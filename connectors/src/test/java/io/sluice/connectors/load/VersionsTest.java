package io.sluice.connectors.load;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class VersionsTest {
  @Nested
  class OnPostgres extends VersionsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }

    @Override
    String surrogateKey(String table) {
      return "int generated always as identity primary key";
    }

    @Override
    void allowOneCurrent(String table) {
      sql("create unique index on %s (id) where is_current = 1".formatted(table));
    }
  }

  @Nested
  @Slow
  class OnDuckDb extends VersionsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }

    @Override
    String surrogateKey(String table) {
      sql("create sequence %s_keys".formatted(table));
      return "int primary key default nextval('%s_keys')".formatted(table);
    }
  }

  @Nested
  @Slow
  class OnSqlite extends VersionsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.sqlite();
    }

    @Override
    String surrogateKey(String table) {
      return "integer primary key";
    }

    @Override
    void allowOneCurrent(String table) {
      sql("create unique index %1$s_current on %1$s (id) where is_current = 1".formatted(table));
    }
  }

  @Nested
  @OnMySql
  class OnMySqlServer extends VersionsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mysql();
    }

    @Override
    String surrogateKey(String table) {
      return "int auto_increment primary key";
    }
  }

  @Nested
  @Slow
  class OnMariaDb extends VersionsContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }

    @Override
    String surrogateKey(String table) {
      return "int auto_increment primary key";
    }

    @Override
    void allowOneCurrent(String table) {
      sql(
          "alter table %s add current_id int as (case when is_current = 1 then id end) unique"
              .formatted(table));
    }
  }
}
