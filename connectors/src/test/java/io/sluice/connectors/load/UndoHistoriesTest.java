package io.sluice.connectors.load;

import io.sluice.connectors.testing.OnMySql;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import org.junit.jupiter.api.Nested;

@Slow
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
    String withGeneratedKey(String columns) {
      return "create table t (sk int generated always as identity primary key, %s)"
          .formatted(columns);
    }
  }

  @Nested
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
    String withGeneratedKey(String columns) {
      return "create sequence if not exists sks; create table t (sk int default nextval('sks') primary key, %s)"
          .formatted(columns);
    }
  }

  @Nested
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
    String withGeneratedKey(String columns) {
      return "create table t (sk int auto_increment primary key, %s)".formatted(columns);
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
    String withGeneratedKey(String columns) {
      return "create table t (sk int auto_increment primary key, %s)".formatted(columns);
    }
  }

  @Nested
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
    String withGeneratedKey(String columns) {
      return "create table t (sk integer primary key, %s)".formatted(columns);
    }
  }
}
