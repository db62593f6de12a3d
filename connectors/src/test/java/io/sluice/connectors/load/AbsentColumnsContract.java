package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A column that a row does not have is not a null. */
abstract class AbsentColumnsContract extends LoadCase {
  private static final String GLOB =
      "source: {file: in/*}, target: t, strategy: incremental_update";

  @Test
  void aFileOfAGlobLeavesWhatItLacks() {
    sql(
        "create table t (id int primary key, n int, mail varchar(9) default 'none', loud varchar(9), seen timestamp default current_timestamp not null)",
        "insert into t values (1, 0, 'a', 'A', '2020-01-01'), (2, 0, 'b', 'B', '2020-01-01'), (4, 4, 'd', 'D', '2020-01-01')");
    sluice.write("in/1.csv", "id,n,mail,seen\n1,1,,2021-01-01\n5,5,e,2021-01-01\n");
    sluice.write(
        "in/2.jsonl", "{\"id\": 2, \"n\": 2}\n{\"id\": 3, \"n\": 3}\n{\"id\": 4, \"n\": 4}\n");
    sluice.step(GLOB + ", columns: {loud: upper(mail)}");

    assertStep(sluice.dryRun(), "success read=5 inserted=2 updated=2 unchanged=1");
    assertStep(sluice.run(), "success read=5 inserted=2 updated=2 unchanged=1");
    assertRows(
        "select id, n, mail, loud, case when seen < '2021-01-01' then 2020 when seen < '2022-01-01' then 2021 else 2022 end from t order by id",
        "1|1|~|~|2021",
        "2|2|b|B|2020",
        "3|3|none|~|2022",
        "4|4|d|D|2020",
        "5|5|e|E|2021");
  }

  @Test
  void aRejectedRowStillLacksItWhenItIsTakenUp() {
    sql(
        "create table t (id int primary key, n int, mail varchar(9))",
        "insert into t values (1, 0, 'a'), (2, 0, 'b'), (3, 0, 'c')");
    sluice.write("in/1.csv", "id,n,mail\n1,x,\n3,z,new\n");
    sluice.write("in/2.csv", "id,n\n2,y\n");
    sluice.step(GLOB + ", errors: {recycle: true}");
    sluice.run();
    sluice.fix("id=1", "n=1");
    sluice.fix("id=2", "n=2");
    assertStep(sluice.replay(), "warning recycled=3 updated=2 rejected=1");

    sluice.fix("id=3", "n=3");
    sluice.write("in/1.csv", "id,n\n");
    sluice.write("in/2.csv", "id,n\n2,22\n");
    assertStep(sluice.run(), "success read=1 recycled=1 updated=2");
    assertRows("select * from t order by id", "1|1|~", "2|22|b", "3|3|new");
  }

  @Test
  void aColumnThatIsGoneOverwritesNothingNightAfterNight() {
    sql(
        "create table src (id int, n int, mail varchar(9), name varchar(9))",
        "insert into src values (1, 1, 'a', 'Ann')",
        "create table t (id int primary key, n int, loud varchar(9), kind varchar(9), name varchar(9) not null)");
    sluice.step(
        "source: {table: src}, target: t, strategy: incremental_update, columns: {loud: upper(mail), kind: \"coalesce(mail, '?')\"}");
    sluice.run();

    sql(
        "alter table src drop column mail",
        "update src set n = 2",
        "insert into src values (2, 2, 'Bo')");
    assertStep(sluice.run(), "success read=2 inserted=1 updated=1");
    sql(
        "alter table src drop column name",
        "update src set n = 3",
        "insert into src values (3, 3)");
    assertStep(sluice.run(), "warning read=3 updated=2 rejected=1");
    assertRows("select * from t order by id", "1|3|A|a|Ann", "2|3|~|?|Bo");
    assertErrors("3,3 not_null");
  }

  @Test
  void aRenamedColumnStopsTheStepUntilItIsMappedOrOptional() {
    sql("create table t (id int primary key, phone varchar(9))");
    sluice.write("in/1.csv", "id,phone,unused\n1,555,x\n");
    sluice.write("in/2.csv", "id,telephone,unused\n2,556,x\n");
    sluice.step(GLOB);
    assertThat(sluice.run().message())
        .contains("in/2.csv", "'phone'", "'telephone'")
        .doesNotContain("'unused'");
    sluice.step(GLOB + ", columns: {phone: 'coalesce(phone, telephone)'}");
    assertStep(sluice.run(), "success read=2 inserted=2");

    sluice.csv("id,mobile", "1,557", "3,558");
    sluice.step(UPSERT);
    assertThat(sluice.run().message()).contains("'phone'", "'mobile'", "optional: [phone]");
    assertStep(sluice.run(), "error");
    sluice.step(
        "source: {file: a.csv, optional: [phone], types: {phone: text}}, target: t, strategy: incremental_update");
    assertStep(sluice.run(), "success read=2 inserted=1 unchanged=1");
    assertRows("select * from t order by id", "1|555", "2|556", "3|~");
  }

  @Test
  void aFlowKeepsTrackOfWhatAFileLacksOrStops() {
    sql(
        "create table t (id int primary key, mail varchar(9), loud varchar(9))",
        "insert into t values (1, 'a', 'A'), (2, 'b', 'B')");
    sluice.write("in/1.csv", "id,mail\n1,\n");
    sluice.write("in/2.csv", "id\n2\n3\n");
    String mapping =
        """
        flow:
          all: {file: in/*.csv}
          shouted: {from: all, expression: {loud: upper(mail)}}
          last: {from: shouted, %s}
        steps: [{name: s, source: {flow: last}, target: t, strategy: incremental_update}]
        """;
    sluice.define(mapping.formatted("sql: 'select id, mail from input'"));
    assertThat(sluice.run().message()).contains("optional: [mail]");

    sluice.define(mapping.formatted("filter: id <> '9'"));
    assertStep(sluice.run(), "success read=3 inserted=1 updated=1 unchanged=1");
    assertRows("select * from t order by id", "1|~|~", "2|b|B", "3|~|~");
  }

  @Test
  void aFixThatSticksAddsNoNullToARowThatLacksTheColumn() {
    sql(
        "create table t (id int primary key, n int, mail varchar(9))",
        "insert into t values (1, 0, 'a')");
    sluice.write("in/1.csv", "id,n,mail\n1,x,\n");
    sluice.step(GLOB);
    sluice.run();
    sluice.fix("id=1", "n=1");
    sluice.write("in/1.csv", "id,n,mail\n");
    sluice.write("in/2.csv", "id,n\n1,x\n");

    assertStep(sluice.run(), "success read=1 updated=1");
    assertRows("select * from t", "1|1|a");
  }

  @Test
  void aFilterDropsNoFileForLackOfItsColumn() {
    sql("create table t (id int primary key)");
    sluice.write("in/1.csv", "id,state\n1,open\n");
    sluice.write("in/2.csv", "id\n2\n");
    sluice.step(GLOB + ", filter: \"state <> 'void'\"");
    assertThat(sluice.run().message()).contains("in/2.csv", "'state'", "optional");
  }
}
