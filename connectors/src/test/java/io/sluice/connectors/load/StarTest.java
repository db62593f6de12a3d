package io.sluice.connectors.load;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class StarTest {
  @Nested
  class OnPostgres extends StarContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }

    @Override
    String surrogateKey(String table) {
      return "int generated always as identity primary key";
    }
  }

  @Nested
  @Slow
  class OnDuckDb extends StarContract {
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
  class OnSqlite extends StarContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.sqlite();
    }

    @Override
    String surrogateKey(String table) {
      return "integer primary key";
    }
  }

  @Nested
  @Slow
  class OnMariaDb extends StarContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }

    @Override
    String surrogateKey(String table) {
      return "int auto_increment primary key";
    }
  }

  @Nested
  @OnMySql
  class OnMySqlServer extends StarContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mysql();
    }

    @Override
    String surrogateKey(String table) {
      return "int auto_increment primary key";
    }
  }
}
