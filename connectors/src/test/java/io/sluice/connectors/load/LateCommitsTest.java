package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Commits;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Watermarks on a PostgreSQL table, whose rows show when they were committed. */
@Slow
class LateCommitsTest extends PositionCase {
  private static final String BY_ID = "source: {table: src}, target: t, watermark: {column: id}";

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @ParameterizedTest
  @ValueSource(strings = {"control_append", "incremental_update, key: [id]"})
  void aRowOfASubtransactionThatCommitsLateLoadsOnceInAnotherDatabase(String strategy)
      throws SQLException {
    try (TestDatabase target = TestDatabase.duckdb();
        LoadFixture across =
            new LoadFixture(
                target, folder.resolve("across"), "other: " + database.connectionYaml());
        Connection slow = database.connect();
        Statement statement = slow.createStatement()) {
      sql("create table src (id serial, v text)", "insert into src (v) values ('a')");
      target.execute("create table t (id int, v text)");
      across.step(
          "source: {connection: other, table: src}, target: t, watermark: {column: id}, strategy: "
              + strategy);
      statement.execute("begin; savepoint s; insert into src (v) values ('slow'); release s");
      sql("insert into src (v) values ('c')", "insert into src (v) values ('d')");
      across.run();
      assertStep(across.run(), "success");
      statement.execute("commit");

      assertStep(across.run(), "success read=1 inserted=1");
      assertThat(target.rows("select v from t order by id")).containsExactly("a", "slow", "c", "d");
    }
  }

  @Test
  void aRowThatIsUpdatedOrRewrittenIsNotAppendedAgain() {
    sql(
        "create table src (id int, v int); create table t (id int, v int check (v > 0))",
        "insert into src values (1, 1), (1, 2), (2, 0), (9, 1)");
    sluice.step(BY_ID);
    sluice.run();
    sql("update src set v = 3 where v in (0, 2)");
    assertStep(sluice.run(), "success read=1 inserted=1");

    sql(
        "insert into src values (1, 1)",
        "alter table src alter v type bigint",
        "vacuum freeze src");
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertRows("select * from t order by 1, 2", "1|1", "1|1", "1|2", "2|3", "9|1");
  }

  @Test
  void aLateChangeStoresNoRowInLineASecondTime() {
    sql(
        "create table src (seq int, id int, n int); create table t (id int primary key, n int check (n > 0))",
        "insert into src values (2, 1, 2), (3, 2, 0), (4, 3, 4)");
    sluice.step(
        "source: {table: src}, target: t, strategy: incremental_update, order_by: [seq], errors: {semantic_key: auto}, watermark: {column: seq}");
    sluice.run();
    sql("insert into src values (5, 4, 5)");
    sluice.run();
    sql("insert into src values (1, 1, 1)");
    sluice.run();

    assertRows("select * from t order by id", "1|2", "3|4", "4|5");
    assertErrors("3,2,0 check");
  }

  @Test
  void aFutureTimeKeptAsTextHidesNoRow() {
    sql("create table src (id text); create table t (like src)");
    sql("insert into src values ('2024-01-01T09:00'), ('2204-01-01T09:00')");
    sluice.step("source: {query: select * from src}, target: t, watermark: {column: id}");
    sluice.run();
    sql("insert into src values ('2024-01-02T09:00')");
    assertStep(sluice.run(), "success read=1 inserted=1");
  }

  @Test
  void anAttachedPartitionAndARestoredDatabaseLoseNoRow() {
    sql(
        "create table src (id int) partition by range (id); create table t (id int)",
        "create table high partition of src for values from (10) to (20); insert into src values (11)",
        "create table low (id int); insert into low values (1)");
    sluice.step(BY_ID);
    sluice.run();
    sql("alter table src attach partition low for values from (0) to (10)");
    assertStep(sluice.run(), "success read=1 inserted=1");

    sql(
        "insert into src values (2)",
        "update %s set memory = regexp_replace(memory, '\"oldestOpen\":', '\\&9')"
            .formatted(work("positions")));
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertRows("select id from t order by id", "1", "2", "11");
  }

  @Test
  void aRowIsFoundWhateverTheEpochOfTransactionNumbers() {
    sql("create table src (id int)");
    long found =
        sluice
            .project()
            .database("dw")
            .read(
                session -> {
                  Commits commits = session.dialect().catalog().commits().orElseThrow();
                  Commits.Horizon now =
                      commits
                          .horizon(
                              session,
                              session.dialect().catalog().find(session, "src").orElseThrow().name())
                          .orElseThrow();
                  sql("insert into src values (1)");
                  // Seen from before a wraparound, the row's number is lower than the horizon's.
                  Commits.Horizon earlier = new Commits.Horizon(now.history(), -10, now.parts());
                  return session.number(
                      "select count(*) from src where "
                          + commits.writtenSince(earlier, now).orElseThrow());
                });
    assertThat(found).isEqualTo(1);
  }

  @Test
  void aMarkOfTheFirstWorkSchemaTakesTheRowsBelowItAsLoaded() {
    sql("create table src (id int, v int); create table t (like src)");
    sql("insert into src values (2, 0), (5, 0)");
    sluice.step(BY_ID);
    sluice.run();
    sql(
        "update %s set basis = null, memory = null".formatted(work("positions")),
        "delete from %s where mark = '2'".formatted(work("watermark_rows")),
        "update %s set row_identity = ''".formatted(work("watermark_rows")),
        "insert into src values (6, 0)");
    assertStep(sluice.run(), "success read=1 inserted=1");

    sql("update src set v = 1 where id < 6", "insert into src values (1, 0)");
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertRows("select id from t order by id", "1", "2", "5", "6");
  }

  @Test
  void whatIsNoNumberBecomesNoMark() {
    sql("create table src (id float8); create table t (like src)");
    sql("insert into src values (1), ('NaN'), ('Infinity')");
    sluice.step("source: {query: select * from src}, target: t, watermark: {column: id}");
    sluice.run();
    sql("insert into src values (2)");
    assertStep(sluice.run(), "success read=1 inserted=1");

    sluice.step(
        "source: {query: 'select id::text from src where id < 9'}, target: t, watermark: {column: id}");
    assertStops(runFull(), "as text");
  }
}
