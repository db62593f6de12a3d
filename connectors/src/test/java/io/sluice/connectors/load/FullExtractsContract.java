package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.sql.ParameterValue;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a full extract does to open rows, and what its rejected rows protect. */
abstract class FullExtractsContract extends LoadCase {
  private static final String MIRROR = UPSERT + ", max_delete: 99, errors: {max: 99}";

  @Test
  void aRowWithAnIncompleteKeyProtectsOnlyTheRowsThatItCouldBe() {
    sql(
        "create table d (code varchar(9), sk int)",
        "insert into d values ('A', 1), ('B', 2), ('C', 3), ('C', 4)",
        "create table t (sk int, day int, primary key (sk, day))",
        "insert into t values (1, 1), (1, 2), (2, 1), (2, 2), (3, 3), (3, 4)");
    sluice.step(
        MIRROR
            + ", delete_missing: true, lookups: {d: {table: d, match: {code: code}}}, columns: {sk: d.sk}");
    sluice.csv("code,day", "A,1", "B,x", "C,3", "Z,2");

    StepResult result = sluice.run();
    assertStep(result, "warning read=4 unchanged=1 rejected=3 cleared=2");
    assertThat(result.message()).contains("kept 3 missing rows");
    assertRows("select * from t order by 1, 2", "1|1", "2|1", "2|2", "3|3");
  }

  @Test
  void aMalformedRowProtectsItsLeadingKeyAndADiscardedOneNothing() {
    sql(
        "create table t (id int primary key, n int)",
        "insert into t values (1, 1), (2, 2), (3, 3)");
    sluice.step(MIRROR + ", delete_missing: true");
    sluice.csv("id,n", "1,1", "2,2,2", "Total,3");
    assertStep(sluice.run(), "warning read=3 unchanged=1 rejected=2");
    sluice.discard("id=Total");

    assertStep(sluice.run(), "warning read=3 filtered=1 unchanged=1 rejected=1 cleared=1");
    assertRows("select id from t order by id", "1", "2");
  }

  @Test
  void aSliceSupersedesOnlyItsOwnOpenRows() {
    sql("create table t (id int primary key, day int, n int check (n < 10))");
    sluice.define(
        "params: {since: {type: integer}}\nsteps: [{name: s, %s, delete_missing: {where: 'day >= :since'}}]"
            .formatted(MIRROR));
    sluice.csv("id,day,n", "1,1,77", "2,2,77", "3,x,1", "4,2,1");
    runSince(1);
    sluice.csv("id,day,n", "4,2,1", "5,y,1");
    runSince(2);
    assertErrors("1,1,77 check", "3,x,1 type", "5,y,1 type");

    sluice.csv("id,day,n", "4,2,1");
    runSince(2);
    assertErrors("1,1,77 check", "3,x,1 type");
  }

  @Test
  void aFullExtractSupersedesUnderRecycleAndFreesALine() {
    sql("create table t (id int primary key, n int check (n < 10))");
    sluice.step(FILE_TO_T + ", clear_target: true, errors: {recycle: true}");
    sluice.csv("id,n", "1,77", "2,2");
    sluice.run();
    sluice.fix("id=1", "n=7");
    sluice.csv("id,n", "2,2", "x,1");
    assertStep(
        sluice.run(), "warning read=2 recycled=1 inserted=1 rejected=1 superseded=1 cleared=1");

    sluice.step(UPSERT + ", delete_missing: true, errors: {semantic_key: auto}");
    sluice.csv("id,n", "2,2");
    sluice.run();
    assertErrors();
  }

  @Test
  void aRowThatTheFilterNowDropsHasNoPlaceInAReplacedTarget() {
    sql("create table t (id int primary key, n int check (n < 10))");
    sluice.step(FILE_TO_T + ", clear_target: true, filter: \"state = 'on'\"");
    sluice.csv("id,n,state", "1,77,on", "2,2,on");
    sluice.run();
    sluice.csv("id,n,state", "1,77,off", "2,2,on");

    assertStep(sluice.run(), "success read=2 filtered=1 inserted=1 cleared=1");
    assertErrors();
  }

  private void runSince(int day) {
    Map<String, ParameterValue> since =
        Map.of("since", new ParameterValue("integer", Integer.toString(day)));
    sluice.run(new RunRequest(RunRequest.Mode.RUN, since, null, false, null));
  }
}
