package io.sluice.connectors.load;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

class UndoHistoriesTest {
  @Nested
  class OnPostgres extends UndoHistoriesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }

    @Override
    long firstSeed() {
      return 0;
    }

    @Override
    String withGeneratedKey(String table, String columns) {
      return "create table %s (sk int generated always as identity primary key, %s)"
          .formatted(table, columns);
    }
  }

  @Nested
  @Slow
  class OnDuckDb extends UndoHistoriesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }

    @Override
    long firstSeed() {
      return 10000;
    }

    @Override
    String withGeneratedKey(String table, String columns) {
      return "create sequence if not exists sks; create table %s (sk int default nextval('sks') primary key, %s)"
          .formatted(table, columns);
    }
  }

  @Nested
  @Slow
  class OnMariaDb extends UndoHistoriesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }

    @Override
    long firstSeed() {
      return 20000;
    }

    @Override
    String withGeneratedKey(String table, String columns) {
      return "create table %s (sk int auto_increment primary key, %s)".formatted(table, columns);
    }
  }

  @Nested
  @OnMySql
  class OnMySqlServer extends UndoHistoriesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mysql();
    }

    @Override
    long firstSeed() {
      return 30000;
    }

    @Override
    String withGeneratedKey(String table, String columns) {
      return "create table %s (sk int auto_increment primary key, %s)".formatted(table, columns);
    }
  }

  @Nested
  @Slow
  class OnSqlite extends UndoHistoriesContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.sqlite();
    }

    @Override
    long firstSeed() {
      return 40000;
    }

    @Override
    String withGeneratedKey(String table, String columns) {
      return "create table %s (sk integer primary key, %s)".formatted(table, columns);
    }
  }
}
