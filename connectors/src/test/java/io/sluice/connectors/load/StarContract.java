package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.undo.Undo;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lookups by time, inferred members and hierarchies. */
abstract class StarContract extends RemovalsContract {
  private static final String AS_OF =
      "match: {id: customer}, as_of: {at: sold_at, from: valid_from, to: valid_to}";
  private static final String TREE =
      "select c.id, p.id from t c left join t p on p.sk = c.boss_sk order by c.id";

  /** The definition of a primary key that the database draws. */
  abstract String surrogateKey(String table);

  @Test
  void aFactFindsTheVersionOfItsTimeInAStepAndInAFlow() {
    sql(
        "create table d (sk int primary key, id int, valid_from date, valid_to date)",
        "create table t (n int primary key, sk int)",
        """
        insert into d values (10, 1, null, '2024-02-01'), (11, 1, '2024-02-01', '2024-03-01'), (12, 1, '2024-04-01', null), (13, 1, '2024-02-01', '2024-02-01'),
          (20, 2, '2024-01-01', null), (21, 2, '2024-02-01', '2024-03-01')""");
    sluice.csv(
        "n,customer,sold_at",
        "1,1,2024-01-31 23:59:00",
        "2,1,2024-02-01",
        "3,1,2024-03-01",
        "4,1,2030-01-01",
        "5,2,2024-01-15",
        "6,2,2024-02-15",
        "7,1,",
        "8,,2024-01-01");
    String flow =
        "flow: {a: {file: a.csv}, b: {from: a, lookup: {table: d, return: [sk], %s}}}\nsteps: [{name: f, was: [], source: {flow: b}, target: t}]";
    for (String mapping :
        List.of(
            "steps: [{name: s, %s, lookups: {c: {table: d, %%s}}, columns: {sk: c.sk}}]"
                .formatted(FILE_TO_T),
            flow)) {
      sql("delete from t", "delete from d where sk = 14");
      sluice.define(mapping.formatted(AS_OF));
      assertStep(sluice.run(), "warning read=8 inserted=5 rejected=3");
      sql("insert into d values (14, 1, '2024-03-01', '2024-04-01')");
      assertStep(sluice.replay(), "warning recycled=3 inserted=1 rejected=2");
      assertRows("select * from t order by n", "1|10", "2|11", "3|14", "4|12", "5|20", "8|~");
      assertThat(sluice.errors())
          .extracting(ErrorRow::why)
          .satisfiesExactly(
              why -> assertThat(why).contains("several rows"),
              why -> assertThat(why).contains("no row"));
      sluice.editor().discard(Selection.OPEN);
    }
  }

  @Test
  void membersAreInferredOnlyForRowsThatLoadAndOutlastAFullExtract() {
    sql(
        "create table d (sk %s, code varchar(3) unique, name varchar(20) not null)"
            .formatted(surrogateKey("d")),
        "create table t (sk int, n int, amount int, label varchar(20), primary key (sk, n), foreign key (sk) references d (sk))");
    sluice.define(
        """
        undo: 7d
        steps:
          - {name: d, source: {file: d.csv}, target: d, strategy: incremental_update, key: [code], delete_missing: true}
          - {name: s, %s, lookups: {d: {table: d, match: {code: code}, insert_missing: {name: "lower(code)"}}}, columns: {sk: d.sk, label: upper(d.name)}}
        """
            .formatted(UPSERT));
    sluice.write("d.csv", "code,name\nA,Ada\n");
    sluice.csv(
        "code,n,amount",
        "L,1,1",
        "M,1,2",
        "L,2,3",
        "A,1,4",
        "X,1,bad",
        "L,3,bad",
        "Y,1,1",
        "Y,1,2");
    assertStep(sluice.dryRun(), "warning read=8 inserted=4 rejected=4");
    assertRows("select count(*) from d", "0");
    assertStep(sluice.run(), "warning read=8 inserted=4 rejected=4");
    undo();
    assertRows("select count(*) from d", "0");
    assertRows("select count(*) from " + work("inferred_members"), "0");

    sluice.run();
    assertStep(sluice.run(), "warning read=8 unchanged=4 rejected=4");
    assertThat(sluice.errors()).hasSize(4);
    String facts =
        "select code, name, n, amount, label from t join d on d.sk = t.sk order by amount";
    assertRows(facts, "L|l|1|1|L", "M|m|1|2|M", "L|l|2|3|L", "A|Ada|1|4|ADA");
    sluice.fix("code=X", "amount=5");
    assertStep(sluice.replay(), "warning recycled=4 inserted=1 rejected=3");
    sluice.write("d.csv", "code,name\nA,Ada\nL,Late\n");
    sluice.csv("code,n,amount");
    sluice.run();
    assertRows("select code, name from d order by code", "A|Ada", "L|Late", "M|m", "X|x");
    assertRows("select count(*) from " + work("inferred_members"), "2");

    sluice.step(
        UPSERT
            + ", lookups: {d: {table: d, match: {code: code}, insert_missing: {name: \"'?'\"}}}, columns: {sk: d.sk + 1}");
    assertThatThrownBy(sluice::run).hasMessageContaining("gets its sk only when it is written");
  }

  @Test
  void aMemberThatTheDatabaseRefusesRejectsItsFacts() {
    sql(
        "create table d (code varchar(3) primary key, check (code <> 'X'))",
        "create table t (n int, code varchar(3), foreign key (code) references d (code))");
    sluice.step(
        FILE_TO_T
            + ", lookups: {d: {table: d, match: {code: code}, insert_missing: {}}}, recovery: {strategy: resume, commit_every: 2}");
    sluice.csv("n,code", "1,A", "2,X", "3,A", "4,B", "5,");
    assertStep(sluice.run(), "warning read=5 inserted=4 rejected=1");
    assertErrors("2,X database");
    assertRows("select code from d order by code", "A", "B");
  }

  @Test
  void theRealRowFillsAMemberOfAHistoryInPlace() {
    sql(
        "create table d (sk %s, id int, city varchar(9), valid_from date not null, valid_to date not null, latest char(1) not null)"
            .formatted(surrogateKey("d")),
        "create table t (n int primary key, sk int not null, foreign key (sk) references d (sk))");
    sluice.define(
        """
        steps:
          - {name: d, source: {file: d.csv}, target: d, strategy: history, key: [id],
             history: {at: since, from: valid_from, to: valid_to, current: latest, open_end: 9999-12-31}}
          - {name: s, %s, lookups: {c: {table: d, %s, insert_missing: {city: "'?'"}}}, columns: {sk: c.sk}}
        """
            .formatted(UPSERT, AS_OF));
    sluice.write("d.csv", "id,city,since\n1,Bonn,2024-02-01\n");
    sluice.csv("n,customer,sold_at", "1,1,2024-01-01", "2,2,2024-01-01", "3,2,2024-02-15");
    assertStep(sluice.run(), "warning read=3 inserted=2 rejected=1");
    sluice.write("d.csv", "id,city,since\n2,Rome,2024-03-01\n2,Lyon,2024-02-01\n");
    for (int night = 0; night < 2; night++) {
      assertStep(sluice.run(), "warning read=3 unchanged=2 rejected=1");
      assertRows(
          "select city, valid_from, valid_to, latest, (select count(*) from t where t.sk = d.sk) from d where id = 2 order by valid_from",
          "Lyon|1900-01-01|2024-03-01|N|2",
          "Rome|2024-03-01|9999-12-31|Y|0");
    }

    // The earliest row fills it, whenever that comes.
    sluice.csv("n,customer,sold_at");
    for (String late : List.of("2,Graz,2024-01-10", "2,Oslo,2024-01-20", "2,Kiel,2024-01-05")) {
      sluice.write("d.csv", "id,city,since\n" + late + "\n");
      sluice.run();
    }
    assertRows(
        "select city, valid_from, (select count(*) from t where t.sk = d.sk) from d where id = 2 order by valid_from",
        "Kiel|1900-01-01|2",
        "Graz|2024-01-10|0",
        "Oslo|2024-01-20|0",
        "Lyon|2024-02-01|0",
        "Rome|2024-03-01|0");
  }

  @Test
  void aMemberOfAnotherMappingIsFilledAndCorrected() {
    sql(
        "create table d (sk %s, id int, city varchar(9), valid_from date not null, valid_to date, latest char(1))"
            .formatted(surrogateKey("d")),
        "create table t (n int primary key, sk int)");
    sluice.csv("n,customer,sold_at", "1,1,2024-01-01");
    sluice.step(
        UPSERT
            + ", lookups: {c: {table: d, %s, insert_missing: {}}}, columns: {sk: c.sk}"
                .formatted(AS_OF));
    sluice.run();
    sluice.define(
        "steps: [{name: d, was: [], source: {file: a.csv}, target: d, strategy: history, key: [id], duplicates: last, history: {at: since, from: valid_from, to: valid_to, current: latest}}]");
    for (String city : List.of("Bonn", "Lyon")) {
      sluice.csv("id,city,since", "1,%s,2024-02-01".formatted(city));
      assertStep(sluice.run(), "success read=1 updated=1");
      assertRows("select * from d", "1|1|%s|1900-01-01|~|Y".formatted(city));
    }
  }

  @Test
  void anUndoTakesNoKeyFromLaterFactsThatLackAForeignKey() {
    sql(
        "create table d (sk %s, id int unique)".formatted(surrogateKey("d")),
        "create table t (n int primary key, customer_sk int)");
    sluice.define(
        "undo: 7d\nsteps: [{name: d, source: {file: d.csv}, target: d, key: [id], strategy: incremental_update}, {name: s, %s, lookups: {c: {table: d, match: {id: id}}}, columns: {Customer_SK: 'coalesce(c.sk, -1)'}}]"
            .formatted(UPSERT));
    sluice.csv("n,id");
    List<String> runs = new ArrayList<>();
    for (String id : List.of("7", "8")) {
      sluice.write("d.csv", "id\n" + id + "\n");
      sluice.run();
      runs.add(sluice.runId());
    }
    sluice.write("d.csv", "id\n");
    sluice.csv("n,id", "1,7");
    sluice.run();
    Undo undo = new Undo(sluice.project());

    assertThat(undo.perform(runs.get(0), false, "steward").step("d").message())
        .contains("given children", sluice.runId());
    assertStep(undo.perform(runs.get(1), false, "steward").step("d"), "success read=1 deleted=1");
    assertRows("select id from d join t on customer_sk = sk", "7");
  }

  @Test
  void aDryRunInfersMembersOfATableThatItWouldMake() {
    sql("create table t (n int, code varchar(9))");
    sluice.write("d.csv", "code,name\nA,Ada\n");
    sluice.csv("n,code", "1,A", "2,B");
    sluice.define(
        "steps: [{name: d, source: {file: d.csv}, target: d, create: true, key: [code]}, {name: s, %s, lookups: {d: {table: d, match: {code: code}, insert_missing: {}}}}, {name: c, check_table: d}]"
            .formatted(FILE_TO_T));

    List<StepResult> dry = sluice.run(LoadFixture.request(RunRequest.Mode.DRY_RUN));
    assertStep(dry.get(1), "success read=2 inserted=2");
    assertStep(dry.get(2), "skipped");
    assertStep(sluice.run(), "success read=2 unchanged=2");
  }

  @Test
  void aHierarchyLoadsInOneRunAndItsOrphansWait() {
    sql(
        "create table t (sk %s, id int unique, boss_sk int, depth int, n int check (n < 10), foreign key (boss_sk) references t (sk))"
            .formatted(surrogateKey("t")));
    sluice.step(
        UPSERT
            + ", key: [id], lookups: {b: {table: t, match: {id: boss}}}, columns: {boss_sk: b.sk, depth: 'coalesce(b.depth, 0) + 1'}");
    sluice.csv(
        "id,boss,n",
        "4,3,1",
        "3,2,1",
        "2,1,1",
        "1,,1",
        "5,9,1",
        "6,5,1",
        "7,1,77",
        "8,7,1",
        "10,11,1",
        "11,10,1");
    assertStep(sluice.dryRun(), "warning read=10 inserted=4 rejected=6");
    assertStep(sluice.run(), "warning read=10 inserted=4 rejected=6");
    assertErrors(
        "5,9,1 lookup",
        "6,5,1 lookup",
        "7,1,77 check",
        "8,7,1 lookup",
        "10,11,1 lookup",
        "11,10,1 lookup");
    sluice.fix("id=7", "n=7");
    assertStep(sluice.replay(), "warning recycled=6 inserted=2 rejected=4");
    assertRows(TREE, "1|~", "2|1", "3|2", "4|3", "7|1", "8|7");
    assertRows("select depth from t order by id", "1", "2", "3", "4", "2", "3");
  }

  @Test
  void aHierarchyThatIsReplacedFindsNoneOfItsOldRows() {
    sql("create table t (sk %s, id int, boss_sk int)".formatted(surrogateKey("t")));
    sluice.step(
        FILE_TO_T
            + ", clear_target: true, lookups: {b: {table: t, match: {id: boss}}}, columns: {boss_sk: 'coalesce(b.sk, -1)'}");
    sluice.csv("id,boss", "2,1", "1,");
    sluice.run();
    sluice.csv("id,boss", "3,2", "2,1", "4,", "1,4");
    assertStep(sluice.run(), "success read=4 inserted=4 cleared=2");
    assertRows(TREE, "1|4", "2|1", "3|2", "4|~");
  }
}
