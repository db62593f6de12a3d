package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.load.Validation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Loads into tables with the kinds of rule that only PostgreSQL has. */
class PostgresRulesTest extends LoadCase {
  private static final String UNLUCKY =
      """
      create function refuse() returns trigger language plpgsql as $$ begin
        if new.n = 13 then raise 'unlucky'; elsif new.n = 14 then return null; end if; return new; end $$;
      create trigger refuse before insert or update on t for each row execute function refuse()""";

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @Test
  void isolatesTheRowsThatATriggerOrAnExpressionRefuses() {
    sql(
        "create table t (id int primary key, n int, m int check (m > 0))",
        UNLUCKY,
        """
        create table src as select g as id, case g when 40 then 13 when 41 then 14 else 2 end as a,
          case g when 700 then 0 else 1 end as b, 700 - g as m from generate_series(1, 700) g""");
    sluice.step("source: {table: src}, order_by: [id], columns: {n: a / b}, target: t");

    assertStep(sluice.dryRun(), "warning read=700 inserted=697 rejected=3");
    assertStep(sluice.run(), "warning read=700 inserted=697 rejected=3");
    assertErrors("40,13,1,660 database", "41,14,1,659 database", "700,2,0,0 check+database");
    assertThat(sluice.errors().get(0).reasons().get(0).message()).contains("unlucky");
  }

  @Test
  void aParentThatTheRoleCannotSeeStillExists() {
    sql(
        "create role parent_blind",
        "create table p (id int primary key); insert into p values (1); alter table p enable row level security",
        "create table q (id int primary key); insert into q values (1)",
        "create table t (id int primary key, p int references p, q int references q)",
        "grant select on p to parent_blind; grant all on t to parent_blind",
        """
       do $$ begin
         execute format('grant create on database %I to parent_blind', current_database());
         execute format('alter database %I set role = parent_blind', current_database());
       end $$""");
    sluice.csv("id,p,q", "1,1,1", "2,9,1", "3,1,9");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
    assertErrors("2,9,1 database", "3,1,9 database");
  }

  @Test
  void rowsSwapValuesUnderADeferrableKey() {
    sql("create table t (id int primary key, desk int unique deferrable, n int)", UNLUCKY);
    for (String recovery : List.of("restart", "resume, commit_every: 1")) {
      sql("delete from t", "insert into t values (1, 10, 0), (2, 20, 0), (3, 30, 0)");
      sluice.csv("id,desk,n", "1,20,0", "4,30,0", "3,31,13", "2,10,0");
      sluice.step(UPSERT + ", recovery: {strategy: " + recovery + "}");

      assertStep(sluice.run(), "warning read=4 updated=2 rejected=2");
      assertErrors("4,30,0 unique", "3,31,13 database");
      assertRows("select id, desk from t order by id", "1|20", "2|10", "3|30");
    }
  }

  @Test
  void anEarlierRowWinsOnceTheLastIsRefused() {
    sql("create table t (id int primary key, n int)", UNLUCKY);
    sluice.csv("id,n", "1,1", "1,13", "2,2");
    sluice.step(UPSERT + ", duplicates: last, recovery: {strategy: resume, commit_every: 1}");

    assertStep(sluice.run(), "warning read=3 inserted=2 rejected=1");
    assertRows("select * from t order by id", "1|1", "2|2");
  }

  @Test
  void aRefusedRowCountsAgainstTheLimitBeforeAnyCommit() {
    sql("create table t (id int primary key, n int)", UNLUCKY);
    sluice.csv("id,n", "1,1", "2,2", "3,13");
    sluice.step(FILE_TO_T + ", errors: {max: 0}, recovery: {strategy: resume, commit_every: 1}");

    assertStep(sluice.run(), "error read=3 rejected=1");
    assertRows("select count(*) from t", "0");
  }

  @Test
  void aRefusedParentTakesItsDescendantsAndACycleLoads() {
    sql("create table t (id int primary key, boss int references t, n int)", UNLUCKY);
    sluice.csv("id,boss,n", "3,2,1", "2,1,13", "1,,1", "7,8,1", "8,7,1", "9,9,1");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=6 inserted=4 rejected=2");
    assertErrors("3,2,1 foreign_key", "2,1,13 database");
  }

  @Test
  void aRefusedDeleteInATreeKeepsOnlyItsAncestors() {
    sql(
        "create table t (id int primary key, boss int references t)",
        "insert into t values (1, null), (2, 1), (3, 2), (4, 1), (5, 4)");
    sluice.csv("id", "1", "2", "3", "4");
    sluice.step(UPSERT + ", delete_when: 1 = 1, recovery: {strategy: resume, commit_every: 1}");

    assertStep(sluice.run(), "warning read=4 deleted=2 rejected=2");
    assertErrors("1 database", "4 database");
    assertRows("select id from t order by id", "1", "4", "5");
  }

  @Test
  void theFirstRunCanLoadFromTheAuditTrail() {
    sql("create table t (step_name text)");
    sluice.step("source: {query: select step_name from sluice.step_runs}, target: t");

    assertStep(sluice.run(), "success read=1 inserted=1");
  }

  @Test
  void whatNoSourceCanMendIsInvalid() {
    sql("create table t (id int, origin text)");
    sluice.step(UPSERT);
    assertThatThrownBy(sluice::run).hasMessageContaining("needs an update key");

    sluice.step("source: {query: select 1 as id}, columns: {origin: _file}, target: t");
    assertThatThrownBy(sluice::run).hasMessageContaining("_file");
  }

  @Test
  void ofTwoRowsThatExcludeEachOtherTheLaterIsRefused() {
    sql("create table t (id int primary key, span int4range, exclude using gist (span with &&))");
    sluice.csv("id,span", "1,\"[1,5)\"", "2,\"[7,9)\"", "3,\"[4,6)\"", "4,junk");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=4 inserted=2 rejected=2");
    assertErrors("3,[4,6) database", "4,junk type");
  }

  @Test
  void aConditionThatRaisesAnErrorRejectsItsRow() {
    sql("create table t (id int primary key, a int, b int, check (a / b > 0))");
    sluice.csv("id,a,b", "1,4,2", "2,4,0");
    sluice.step(FILE_TO_T + ", filter: 10 / id::int > 0");

    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    assertErrors("2,4,0 database");
  }

  @Test
  void anExpressionThatFailsForEveryRowAlikeEndsTheStep() {
    sql(
        "create table t (id int primary key, n int)",
        "create function secret() returns int language plpgsql as $$ begin return (select n from absent); end $$");
    sluice.csv("id", "1", "2");
    sluice.step(FILE_TO_T + ", columns: {n: secret()}");

    assertThat(sluice.run().message()).contains("absent");
    assertErrors();
  }

  @Test
  void checksDomainsAndUniqueIndexes() {
    sql(
        """
        create domain small as int check (value < 10);
        create table t (id int primary key, n small, mail text, live boolean, slot int, unique nulls not distinct (slot));
        create unique index one_live_mail on t (lower(mail)) where live;
        insert into t values (1, 1, 'A@x', true, null)""");
    sluice.csv(
        "id,n,mail,live,slot",
        "2,77,,,2",
        "3,1,a@X,true,3",
        "4,1,a@x,false,4",
        "5,1,b@x,true,5",
        "6,1,B@x,true,6",
        "7,1,,,");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=6 inserted=1 rejected=5");
    assertErrors(
        "2,77,~,~,2 check",
        "3,1,a@X,true,3 unique",
        "5,1,b@x,true,5 unique",
        "6,1,B@x,true,6 unique",
        "7,1,~,~,~ unique");
  }

  @Test
  void comparesAndRecyclesTypesOfItsOwn() {
    sql(
        """
        create type mood as enum ('calm', 'cross');
        create table p (id int primary key);
        create table src (id uuid, doc json, tags int[], mood mood, raw bytea, at timestamptz, x float8, p int);
        insert into src values ('00000000-0000-0000-0000-000000000001', '{"a": "?"}', '{1,2}', 'calm', '\\x00ff', '2024-03-10 02:30:00.000601+02', 0.1, 1);
        create table t (like src, primary key (id), foreign key (p) references p deferrable initially deferred)""");
    sluice.step("source: {table: src}, target: t, strategy: incremental_update");
    assertStep(sluice.run(), "warning read=1 rejected=1");

    sql("insert into p values (1)");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
    assertRows("select count(*) from t, src where t::text = src::text", "1");
    assertStep(sluice.run(), "success read=1 unchanged=1");
  }

  @Test
  void warnsOfAnIdentitySequenceLeftBehind() {
    sql("create table t (id int generated always as identity primary key, n int)");
    sluice.csv("id,n", "5,1");
    sluice.step(FILE_TO_T);

    assertThat(sluice.run().message()).contains("sequence", "public.t.id");
  }

  @Test
  void aDryRunLetsLaterStepsFindRowsThatHaveNoIdentityYet() {
    sql(
        "create table p (id serial primary key, code text unique)",
        "create table t (n int, p int not null references p)");
    sluice.csv("n,code", "1,pen");
    sluice.define(
        """
        steps:
          - {name: p, source: {file: a.csv}, target: p}
          - {name: t, source: {file: a.csv}, target: t, lookups: {p: {table: p, match: {code: code}}}, columns: {p: p.id}}""");

    assertStep(sluice.dryRun(), "success read=1 inserted=1");
    assertRows("select nextval('p_id_seq')", "1");
  }

  @Test
  void refusesToClearATableWhoseDeletesCascade() {
    sql(
        "create table t (id int primary key)",
        "create table child (t int references t on delete cascade)");
    sluice.step("source: {query: select 1 as id}, target: t, clear_target: true");

    assertThatThrownBy(sluice::run).hasMessageContaining("cascade to public.child");
  }

  @Test
  void validatesATableThatAnEarlierStepCreatesOnlyAtItsTurn() {
    sluice.define(
        """
        pre: {sql: "create table if not exists public.t (id int)"}
        steps: [{name: s, source: {query: select 1 as id}, target: t}]""");

    assertThat(Validation.validate(sluice.project(), sluice.mapping(), Map.of()).get(0).warning())
        .contains("no table t");
  }
}
