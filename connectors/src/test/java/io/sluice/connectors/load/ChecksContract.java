package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.ledger.StepResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The way from an input row to its verdict: columns, lookups and checks. */
abstract class ChecksContract extends LoadCase {

  @Test
  void takesChecksFromTheCatalogAndGivesEveryReason() {
    sql(
        "create table p (id int primary key)",
        "insert into p values (1)",
        "create table t (id int primary key, p int, qty int not null check (qty > 0), code int unique, foreign key (p) references p (id))",
        "insert into t values (1, 1, 1, 50)");
    sluice.csv(
        "id,p,qty,code",
        "1,1,5,",
        "2,1,5,",
        "3,9,0,",
        "4,1,,",
        "5,1,two,",
        "6,,1,",
        "7,1,1,50",
        "8,1,1,",
        "8,1,0,",
        "9,1,1,60",
        "10,1,0,60",
        "11,1");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=12 inserted=2 rejected=10");
    assertRows("select id from t order by id", "1", "2", "6");
    assertErrors(
        "1,1,5,~ unique",
        "3,9,0,~ check+foreign_key",
        "4,1,~,~ not_null",
        "5,1,two,~ type",
        "7,1,1,50 unique",
        "8,1,1,~ unique",
        "8,1,0,~ check+unique",
        "9,1,1,60 unique",
        "10,1,0,60 check+unique",
        "11,1,~,~ malformed");
    ErrorRow mistyped = sluice.errors().get(3);
    assertThat(mistyped.source()).isEqualTo("a.csv:6");
    assertThat(mistyped.reasons())
        .containsExactly(
            new Reason("type", "qty", List.of("qty"), List.of("qty"), "'two' is not an integer"));
    assertRows(
        "select kind, sum(row_count) from "
            + work("error_summary")
            + " where kind in ('check', 'unique') group by kind order by kind",
        "check|3",
        "unique|6");
  }

  @Test
  void keepsBadRowsExactlyAsTheyArrived() {
    sql(
        "create table t (id int primary key, price decimal(6,2), day date, note varchar(40), n int check (n > 0))");
    sluice.csv(
        "ID,Price,Day,Note,n,Not Loaded",
        "007,2.5,2024-02-29,\"a \"\"b\"\" \\ 'c'\",0,x",
        "8,2.50,,\"\",0, y ");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=2 rejected=2");
    assertErrors("007,2.5,2024-02-29,a \"b\" \\ 'c',0,x check", "8,2.50,~,,0, y  check");
    assertThat(sluice.errors().get(0).values()).containsKeys("ID", "Not Loaded");
  }

  @Test
  void convertsWithinTheDatabaseWithoutLosingDigits() {
    sql(
        "create table src (id int, n decimal(21,1), day varchar(20), price decimal(9,3))",
        "insert into src values (1, 3.0, '2024-02-29', 1.239), (2, 1.5, null, 1), (3, 10000000000000000000, null, 1), (4, 1, '2023-02-30', 1), (5, 1, null, 10000)",
        "create table t (id int primary key, n int, day date, price decimal(6,2))");
    sluice.step("source: {table: src}, target: t, order_by: [id]");

    assertStep(sluice.run(), "warning read=5 inserted=1 rejected=4");
    assertRows("select * from t", "1|3|2024-02-29|1.24");
    assertErrors(
        "2,1.5,~,1.000 type",
        "3,10000000000000000000.0,~,1.000 type",
        "4,1.0,2023-02-30,1.000 type",
        "5,1.0,~,10000.000 type");
  }

  @Test
  void looksUpExactlyOneRow() {
    sql(
        "create table p (id int, code varchar(9), live int)",
        "insert into p values (1, 'pen', 1), (2, 'ink', 1), (3, 'ink', 1), (4, 'old', 0)",
        "create table t (id int primary key, p int not null, label varchar(20))");
    sluice.csv("id,code", "1,pen", "2,ink", "3,old", "4,");
    sluice.step(
        FILE_TO_T
            + ", lookups: {p: {table: p, match: {code: code}, where: live = 1}}, columns: {p: p.id, label: upper(code)}");

    assertStep(sluice.run(), "warning read=4 inserted=1 rejected=3");
    assertRows("select * from t", "1|1|PEN");
    assertErrors("2,ink lookup", "3,old lookup", "4,~ not_null");
  }

  @Test
  void anOptionalLookupGivesItsDefault() {
    sql(
        "create table p (id int primary key, name varchar(9))",
        "insert into p values (1, 'one')",
        "create table t (n int, name varchar(9))");
    sluice.csv("n,ref", "1,01", "2,7", "3,x", "4,");
    sluice.step(
        FILE_TO_T
            + ", lookups: {p: {table: p, match: {id: ref}, default: {name: none}}}, columns: {name: p.name}");

    assertStep(sluice.run(), "success read=4 inserted=4");
    assertRows("select * from t order by n", "1|one", "2|none", "3|none", "4|~");
  }

  @Test
  void aRowThatTheFilterCannotJudgeIsRejectedAndNotDropped() {
    sql("create table t (id int primary key, share int not null)");
    sluice.csv("id,parts", "1,4", "1,0", "3,many", "4,");
    sluice.step(
        "source: {file: a.csv, types: {parts: integer}}, target: t, filter: parts <> 0, columns: {share: 100 / parts}");

    assertStep(sluice.run(), "warning read=4 filtered=2 inserted=1 rejected=1");
    assertRows("select * from t", "1|25");
    assertErrors("3,many type");
  }

  @Test
  void appliesDeclaredChecks() {
    sql(
        "create table store (id int)",
        "insert into store values (1), (1)",
        "create table t (id int primary key, day int, store int)",
        "insert into t values (90, 9, 1), (91, 9, 1)");
    sluice.csv("id,day,store", "1,1,1", "2,40,1", "3,2,1", "4,2,1", "5,3,7", "6,,", "7,9,1");
    sluice.step(
        FILE_TO_T
            + """
            , checks: [{name: real_day, condition: day <= 31}, {name: one_per_day, unique: [day]},
            {name: known_store, references: {table: store, match: {id: store}}}]""");

    assertStep(sluice.run(), "warning read=7 inserted=2 rejected=5");
    assertThat(sluice.errors().stream().map(row -> row.reasons().get(0).check()))
        .containsExactly("real_day", "one_per_day", "one_per_day", "known_store", "one_per_day");
  }

  @Test
  void judgesAnUpdateWithTheColumnsThatItLeavesAlone() {
    sql(
        "create table t (id int primary key, low int default 5, high int, born int not null, check (low <= high))",
        "insert into t values (1, 1, 2, 7)");
    sluice.csv("id,high,born", "1,3,", "2,3,1", "3,6,1");
    sluice.step(UPSERT + ", insert_only: [born]");

    assertStep(sluice.run(), "warning read=3 inserted=1 updated=1 rejected=1");
    assertRows("select * from t order by id", "1|1|3|7", "3|5|6|1");
  }

  @Test
  void loadsATreeInAnyOrderAndRejectsDescendantsWithTheirParent() {
    sql(
        "create table t (id int primary key, boss int, pay int check (pay > 0), foreign key (boss) references t (id))");
    List<String> lines =
        new ArrayList<>(
            List.of("id,boss,pay", "1005,1004,1", "1004,1003,1", "1003,1,0", "2000,1999,1"));
    IntStream.iterate(60, id -> id > 1, id -> id - 1)
        .forEach(id -> lines.add(id + "," + (id - 1) + ",1"));
    lines.add("1,,1");
    sluice.csv(lines.toArray(String[]::new));
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=64 inserted=60 rejected=4");
    assertErrors(
        "1005,1004,1 foreign_key",
        "1004,1003,1 foreign_key",
        "1003,1,0 check",
        "2000,1999,1 foreign_key");
    sluice.fix("id=1003", "pay=1");
    assertStep(sluice.replay(), "warning recycled=4 inserted=3 rejected=1");
  }

  @Test
  void anUpdateWaitsForItsNewParent() {
    sql(
        "create table t (id int primary key, boss int, foreign key (boss) references t (id))",
        "insert into t values (1, null)");
    sluice.csv("id,boss", "1,2", "2,3", "3,");
    sluice.step(UPSERT);

    assertStep(sluice.run(), "success read=3 inserted=2 updated=1");
    assertRows("select * from t order by id", "1|2", "2|3", "3|~");
  }

  @Test
  void aMandatoryColumnThatNothingFillsEndsTheStep() {
    sql("create table t (id int primary key, needed int not null)");
    sluice.csv("id", "1");
    sluice.step(FILE_TO_T);

    StepResult result = sluice.run();
    assertStep(result, "error");
    assertThat(result.message()).contains("needed", "NOT NULL");
  }

  @Test
  void refusesAWrongMappingWithItsLine() {
    sql("create table t (id int, n int)");
    sluice.csv("id,n", "1,1");
    Map.of(
            UPSERT,
            "needs an update key",
            FILE_TO_T + ", columns: {m: n}",
            "has no column 'm'",
            FILE_TO_T + ", columns: {n: nothing + 1}",
            "nothing",
            FILE_TO_T + ", filter: 'id = :since'",
            ":since",
            FILE_TO_T + ", filter: 'true) or (true'",
            "brackets",
            FILE_TO_T + ", order_by: [day]",
            "no column 'day'",
            UPSERT + ", key: [id], errors: {semantic_key: [n]}",
            "semantic_key: 'n' feeds no column",
            "source: {file: a.csv}, target: absent",
            "no table absent")
        .forEach(
            (step, message) -> {
              sluice.step(step);
              assertThatThrownBy(sluice::run)
                  .isInstanceOfSatisfying(
                      SluiceException.class,
                      e -> assertThat(e.kind()).isEqualTo(SluiceException.Kind.INVALID))
                  .hasMessageStartingWith("mappings/m.yaml:3: ")
                  .hasMessageContaining(message);
            });
  }
}
