package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.database.Dialect;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What each strategy and policy does to the target. */
abstract class StrategiesContract extends LoadCase {
  private static final String SMALL = "create table t (id int primary key, n int check (n < 10))";

  @Test
  void updatesOnlyWhatChanged() {
    sql(
        "create table t (id int primary key, v varchar(9), seen int)",
        "insert into t values (1, null, 0), (2, 'k', 0), (3, null, 0), (4, 'a', 0), (5, 'a', 0), (9, 'stays', 0)");
    sluice.csv("id,v,seen", "1,k,1", "2,,1", "3,,1", "4,A,1", "5,\"a \",1", "6,new,1");
    sluice.step(UPSERT + ", ignore_changes: [seen]");

    assertStep(sluice.run(), "success read=6 inserted=1 updated=4 unchanged=1");
    assertRows(
        "select * from t order by id",
        "1|k|1",
        "2|~|1",
        "3|~|0",
        "4|A|1",
        "5|a |1",
        "6|new|1",
        "9|stays|0");
    assertStep(sluice.run(), "success read=6 unchanged=6");
    assertThat(sluice.phases())
        .containsExactly(Phase.STAGE, Phase.RECYCLE, Phase.CHECK, Phase.APPLY, Phase.DROP);
  }

  @Test
  void rejectsAKeyThatIsNullOrMatchesSeveralRows() {
    sql("create table t (code int, n int)", "insert into t values (1, 0), (1, 0), (2, 0)");
    sluice.csv("code,n", "1,1", "2,1", ",1", "3,1");
    sluice.step(UPSERT + ", key: [code]");

    assertStep(sluice.run(), "warning read=4 inserted=1 updated=1 rejected=2");
    assertErrors("1,1 unique", "~,1 not_null");
  }

  @Test
  void clearsOnlyWhenThereIsSomethingToLoad() {
    sql(SMALL, "insert into t values (1, 1), (2, 2)");
    sluice.csv("id,n", "1,77");
    sluice.step(FILE_TO_T + ", clear_target: true");
    assertThat(sluice.run().message()).contains("allow_empty");
    assertRows("select count(*) from t", "2");

    sluice.csv("id,n", "1,5", "7,7");
    assertStep(sluice.run(), "success read=2 inserted=2 cleared=2");
    assertRows("select * from t order by id", "1|5", "7|7");
  }

  @Test
  void appendIsAllOrNothingAndTracesTheFirstBadRow() {
    sql(SMALL, "insert into t values (0, 0)");
    sluice.csv("id,n", "1,1", "2,77", "3,88");
    sluice.step(FILE_TO_T + ", strategy: append, clear_target: true");

    StepResult result = sluice.run();
    assertStep(result, "error read=3 rejected=2");
    assertThat(result.message()).contains("a.csv, line 3", "(check)", "n = '77'");
    assertThat(sluice.traced().stream().map(LoadCase::describe)).containsExactly("2,77 check");
    assertRows("select id from t", "0");
    assertErrors();

    sluice.step(FILE_TO_T + ", strategy: append, errors: {auto_trace: false}");
    assertThat(sluice.run().message()).contains("auto_trace");
    assertThat(sluice.traced()).isEmpty();
  }

  @Test
  void thePolicyDecidesTheStatus() {
    sql(SMALL);
    sluice.csv("id,n", "1,1", "2,77");
    sluice.step(UPSERT + ", errors: {policy: fail_and_trace}");
    assertStep(sluice.run(), "error read=2 rejected=1");
    sluice.step(UPSERT + ", errors: {policy: load_and_fail}");
    assertStep(sluice.run(), "error read=2 inserted=1 rejected=1");
    sluice.step(UPSERT + ", errors: {policy: load_and_pass}");
    assertStep(sluice.run(), "success read=2 unchanged=1 rejected=1");
    assertErrors("2,77 check");
  }

  @Test
  void onlyNewlyReadRowsCountAgainstTheLimit() {
    sql(SMALL);
    sluice.csv("id,n", "1,1", "2,77", "3,1", "4,1");
    sluice.step(FILE_TO_T + ", errors: {max: 24.9%}");
    assertThat(sluice.run().message()).contains("errors.max");
    assertThat(sluice.traced()).hasSize(1);
    assertErrors();

    sluice.step(FILE_TO_T + ", errors: {max: 1, recycle: true}");
    assertStep(sluice.run(), "warning read=4 inserted=3 rejected=1");
    sluice.csv("id,n", "5,55");
    assertStep(sluice.run(), "warning read=1 recycled=1 rejected=2");
  }

  @Test
  void theLastValidRowWinsAndTiesAreRejected() {
    sql("create table t (id int primary key, n int check (n < 10), code int unique)");
    sluice.csv(
        "id,n,code,at",
        "1,66,,4",
        "1,55,,1",
        "1,1,7,2",
        "1,2,,3",
        "2,1,7,1",
        "3,1,,1",
        "3,2,,1",
        "4,1,,1",
        "4,2,8,2",
        "5,1,8,1");
    sluice.step(
        "source: {file: a.csv, types: {at: integer}}, target: t, strategy: incremental_update, duplicates: last, order_by: [at]");

    assertStep(sluice.run(), "warning read=10 inserted=3 rejected=5 superseded=2");
    assertRows("select * from t order by id", "1|2|~", "2|1|7", "4|1|~");
    assertErrors(
        "3,1,~,1 unique", "3,2,~,1 unique", "5,1,8,1 unique", "4,2,8,2 unique", "1,66,~,4 check");
  }

  @Test
  void deletesFlaggedRowsAndChecksOnlyTheirKey() {
    sql(
        "create table t (id int primary key, n int not null, code int unique)",
        "insert into t values (5, 1, 50), (6, 1, 60), (7, 1, 70)");
    sluice.csv(
        "op,id,n,code",
        "U,5,2,50",
        "D,5,junk,",
        "D,6,,",
        "I,6,2,60",
        "D,99,,",
        "I,8,1,50",
        "D,x,,");
    sluice.step(UPSERT + ", duplicates: last, delete_when: op = 'D'");

    assertStep(
        sluice.run(),
        "warning read=7 inserted=1 updated=1 unchanged=1 deleted=1 rejected=1 superseded=2");
    assertRows("select * from t order by id", "6|2|60", "7|1|70", "8|1|50");
  }

  @Test
  void aDeleteThatAForeignKeyForbidsIsReportedWithItsKey() {
    sql(
        "create table t (id int primary key)",
        "insert into t values (1), (2), (3), (4)",
        "create table child (t int, foreign key (t) references t (id))",
        "insert into child values (2)");
    sluice.csv("id", "3", "4");
    sluice.step(UPSERT + ", delete_missing: true");
    assertThat(sluice.run().message()).contains("id = '2'", "child");
    assertRows("select count(*) from t", "4");

    sluice.csv("id", "1", "2", "3");
    sluice.step(UPSERT + ", delete_when: 'true'");
    assertStep(sluice.run(), "warning read=3 deleted=2 rejected=1");
    assertErrors("2 database");
    assertRows("select id from t order by id", "2", "4");
  }

  @Test
  void deletesMissingRowsOnlyFromAnExtractThatCanBeTrusted() {
    sql(SMALL, "insert into t values (1, 1), (2, 2), (3, 3), (4, 4)");
    sluice.step(
        "source: {file: a.csv, types: {n: integer}}, target: t, strategy: incremental_update, delete_missing: true, filter: n <> 0");
    sluice.csv("id,n", "1,1");
    assertThat(sluice.run().message()).contains("max_delete");
    sluice.csv("id,n", "1,1", "2,2", "3,3", "x,1");
    assertStep(sluice.run(), "warning read=4 unchanged=3 rejected=1");
    sluice.csv("id,n");
    assertStep(sluice.run(), "warning");

    sluice.csv("id,n", "1,1", "2,77", "3,0");
    assertStep(sluice.run(), "warning read=3 filtered=1 unchanged=1 rejected=1 cleared=1");
    assertRows("select id from t order by id", "1", "2", "3");
    assertErrors("2,77 check");
  }

  @Test
  void aDryRunChangesNothing() {
    sql(SMALL, "insert into t values (1, 1)");
    sluice.csv("id,n", "1,2", "2,77", "3,3");
    sluice.step(UPSERT);

    assertStep(sluice.dryRun(), "warning read=3 inserted=1 updated=1 rejected=1");
    assertRows("select * from t", "1|1");
    assertErrors();
    assertThat(sluice.traced()).hasSize(1);
  }

  @Test
  void inADryRunLaterStepsMeetWhatEarlierOnesWouldHaveWritten() {
    sql(
        "create table p (id int primary key, live int)",
        "insert into p values (1, 0), (2, 1), (4, 1)",
        "create table t (id int primary key, p int, foreign key (p) references p (id))");
    sluice.write("p.csv", "id,live\n1,1\n3,1\n4,1\n");
    sluice.csv("id,p", "1,1", "2,2", "3,3", "4,4");
    sluice.define(
        """
        steps:
          - {name: p, source: {file: p.csv}, target: p, strategy: incremental_update, delete_missing: true}
          - {name: t, source: {file: a.csv}, target: t, lookups: {live: {table: p, match: {id: p}, where: live = 1}}}
          - {name: again, source: {table: t}, target: t, strategy: incremental_update}""");

    List<StepResult> dry = sluice.run(LoadFixture.request(RunRequest.Mode.DRY_RUN));
    assertStep(dry.get(1), "warning read=4 inserted=3 rejected=1");
    assertRows("select id from p order by id", "1", "2", "4");
    assertThat(sluice.run(LoadFixture.request(RunRequest.Mode.RUN))).isEqualTo(dry);
  }

  @Test
  void checksAgainWhenAnotherWriterWasFirst() {
    sql(SMALL, "insert into t values (2, 0)");
    sluice.csv("id,n", "1,1", "2,2");
    sluice.step(UPSERT);
    sluice.before(
        Phase.APPLY, () -> sql("insert into t values (1, 0)", "delete from t where id = 2"));

    assertStep(sluice.run(), "success read=2 inserted=1 updated=1");
    assertRows("select * from t order by id", "1|1", "2|2");
  }

  @Test
  void bulkGivesTheSameRowsOrIsRefusedByName() {
    sql(
        "create table p (id int primary key)",
        "insert into p values (1)",
        "create table t (id int primary key, p int, foreign key (p) references p (id))");
    sluice.csv("id,p", "1,1", "2,9");
    sluice.step(FILE_TO_T + ", bulk: true");

    if (can(Dialect.Capability.BULK)) {
      assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    } else {
      assertThatThrownBy(sluice::run).hasMessageContaining("bulk");
    }
    assertThatThrownBy(() -> sql("insert into t values (3, 9)"))
        .hasMessageMatching("(?is).*foreign key.*");
  }
}
