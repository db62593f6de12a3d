package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Failure;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.edits.ErrorRow;
import org.junit.jupiter.api.Test;

/** What SQLite would take, change or delete without a word. */
class SqliteTrapsTest extends LoadCase {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.sqlite();
  }

  @Test
  void rejectsWhatAColumnWouldChange() {
    sql(
        "create table t (id integer primary key, n int, code string, wide decimal(30,2), doc json, day date)");
    sluice.csv(
        "id,n,code,wide,doc,day",
        "1,7,a7,9007199254740993,[1],2024-02-29",
        "2,12abc,,,,",
        "3,,007,,,",
        "4,,,12345678901234567.89,,",
        "5,,,,{,",
        "6,,,,,2023-02-29");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=6 inserted=1 rejected=5");
    assertRows("select * from t", "1|7|a7|9007199254740993.00|[1]|2024-02-29");
    assertThat(sluice.errors()).flatMap(ErrorRow::reasons).map(Reason::kind).containsOnly("type");
  }

  @Test
  void aClosedConnectionIsAnOutageAndFailsNoStep() {
    assertThatThrownBy(
            () ->
                sluice
                    .project()
                    .database("dw")
                    .write(
                        session -> {
                          assertThatCode(session.connection()::close).doesNotThrowAnyException();
                          session.execute("select 1");
                        }))
        .isInstanceOfSatisfying(
            DatabaseException.class, e -> assertThat(e.failure()).isEqualTo(Failure.CONNECTION));
  }

  @Test
  void readsConstraintsFromTheirText() {
    sql(
        """
        create table [Own Er] (id integer primary key);
        create table t ([id] text primary key collate nocase, owner int references "own er", -- a check (
          mail text unique on conflict replace, `on` boolean, constraint [real one] check (length("id") < 4));
        create unique index one_on on t (lower(mail) desc) where `on`;
        insert into [Own Er] values (1); insert into t values ('x', 1, 'x@x', true), ('y', 1, 'y@y', true)""");
    sluice.csv(
        "id,owner,mail,on",
        "Y,1,y@y,true",
        "a,,x@x,false",
        "b,,X@X,true",
        "c,,X@x,false",
        "d,2,,",
        "long,,,",
        ",1,,");
    sluice.step(UPSERT);

    assertStep(sluice.run(), "warning read=7 inserted=1 unchanged=1 rejected=5");
    assertThat(sluice.errors())
        .flatMap(ErrorRow::reasons)
        .map(Reason::check)
        .containsExactly("t_mail_key", "one_on", "t_owner_fkey", "real one", "id");
  }

  @Test
  void aWholeDecimalDividesAsADecimalAndAnExpressionsNumberRecyclesAsOne() {
    sql(
        "create table t (id int primary key, share decimal(9,2) references u (share)); create table u (share decimal(9,2) primary key)",
        "create table src (id int); insert into src values (2), (20)");
    sluice.csv("id,amount", "1,10.00");
    sluice.define(
        """
        steps:
          - {name: file, source: {file: a.csv, types: {amount: 'decimal(9,2)'}}, target: u, columns: {share: amount / 4}}
          - {name: s, source: {query: 'select id, id + 0 as n from src'}, target: t, columns: {share: 'case when n > 10 then 1 else 2 end'}}
        """);
    sluice.run();
    sql("insert into u values (1), (2)");
    sluice.replay();

    assertRows("select * from u order by 1", "1.00", "2.00", "2.50");
    assertRows("select * from t order by 1", "2|2.00", "20|1.00");
  }

  @Test
  void aUsersCastRejectsWhatItCannotRead() {
    sql("create table t (id int primary key, n int, day text)");
    sluice.csv("id,a,b", "1,7.9,2024-02-29 08:30", "2,12abc,", "3,,soon");
    sluice.step(
        FILE_TO_T + ", columns: {n: 'cast(cast(a as real) as integer)', day: 'CAST (b as date)'}");

    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
    assertRows("select * from t", "1|7|2024-02-29");
    assertErrors("2,12abc,~ database", "3,~,soon database");
  }
}
