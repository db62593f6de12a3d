package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.run.RunResult;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class UndoTest {
  @Nested
  class OnPostgres extends UndoContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.postgresql();
    }

    @Test
    void copesWithTriggersOddTypesSwapsAndCascades() {
      sql(
          """
          create table t (id int primary key, desk int unique deferrable, doc json, tags text[], cost money,
            twice int generated always as (id * 2) stored, touched timestamptz default clock_timestamp(),
            sk int generated always as identity);
          create table child (id int references t on delete cascade);
          create function touch() returns trigger language plpgsql as
            'begin new.touched = clock_timestamp(); return new; end';
          insert into t (id, desk, doc, tags, cost) values (1, 1, '{"a":  1}', '{x,NULL}', 1.5), (2, 2, null, '{}', null), (3, 3, '[]', null, 2);
          insert into child values (3);
          create trigger touch before update on t for each row execute function touch()""");
      String stable = "select id, desk, doc, tags, cost, twice, sk from t order by id";
      List<String> before = database.rows(stable);
      sluice.csv("id,desk", "1,2", "2,1", "4,4");
      steps("{name: s, " + UPSERT + ", delete_missing: true}");
      RunResult result = undo(load(), false);
      assertStep(result.step("s"), "warning read=4 inserted=1 updated=2 deleted=1");
      assertThat(result.notesOf("s").toString()).contains("child", "triggers");
      assertThat(database.rows(stable)).isEqualTo(before);
    }

    @Test
    void anUndoThatDiesHalfWayLeavesNothing() {
      sql("create table t (id int primary key, n int)", "insert into t values (1, 1)");
      sluice.csv("id,n", "1,2", "2,2");
      steps("{name: s, " + UPSERT + "}");
      String run = load();
      sql(
          """
          create function die() returns trigger language plpgsql as
            'begin perform pg_terminate_backend(pg_backend_pid()); return new; end';
          create trigger die after update on t for each row execute function die()""");
      assertThatThrownBy(() -> undo(run, false)).hasMessageContaining("Lost the connection");
      assertRows("select * from t order by id", "1|2", "2|2");
      sql("drop trigger die on t");
      undo(run, false);
      assertRows("select * from t", "1|1");
    }
  }

  @Nested
  @Slow
  class OnDuckDb extends UndoContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.duckdb();
    }

    @Test
    void anUndoThatIsCutShortBetweenItsCommitsStopsLoadsUntilItIsFinished() {
      sql("create table t (id int primary key, boss int, foreign key (boss) references t (id))");
      sluice.csv("id,boss", "1,", "2,1");
      steps("{name: s, " + UPSERT + "}");
      String run = load();
      AtomicInteger deletes = new AtomicInteger();
      sluice
          .project()
          .database("dw")
          .observe(
              sql -> {
                if (sql.matches("(?s)delete from \\S*\"t\" .*") && deletes.incrementAndGet() == 2) {
                  throw new IllegalStateException("killed");
                }
              });
      assertThatThrownBy(() -> undo(run, false)).hasMessage("killed");
      assertRows("select id from t", "1");
      assertThat(sluice.run().message()).contains("sluice undo " + run);
      assertStep(undo(run, false).step("s"), "success read=1 deleted=1");
      assertStep(sluice.run(), "success read=2 inserted=2");
    }
  }

  @Nested
  @Slow
  class OnMariaDb extends UndoContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.mariadb();
    }

    @Test
    void bringsAClearedTreeBackParentsFirst() {
      sql(
          "create table t (id int primary key, boss int, foreign key (boss) references t (id))",
          "insert into t values (3, 3), (2, 3), (1, 2)");
      sluice.csv("id,boss", "7,");
      steps("{name: s, " + FILE_TO_T + ", clear_target: true}");
      undo(load(), false);
      assertRows("select * from t order by id", "1|2", "2|3", "3|3");
    }
  }

  @Nested
  @Slow
  class OnSqlite extends UndoContract {
    @Override
    TestDatabase newDatabase() {
      return TestDatabase.sqlite();
    }
  }
}
