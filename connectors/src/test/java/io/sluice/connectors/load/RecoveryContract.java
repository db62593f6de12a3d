package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.SluiceException;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.load.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loads that are interrupted, and loads that go on where the last one ended. */
abstract class RecoveryContract extends LoadCase {
  private static final String SMALL = "create table t (id int primary key, n int check (n < 10))";
  private static final String EVERY_TWO = ", recovery: {strategy: resume, commit_every: 2}";

  @Test
  void aWatermarkLosesNoTieAndRepeatsNoRow() {
    sql(
        "create table src (id int, version int)",
        "create table t (id int, version int)",
        "insert into src values (1, 10), (2, 20), (3, null)");
    sluice.step(
        "source: {query: select * from src}, target: t, strategy: append, watermark: {column: version, lookback: 5}");
    assertStep(sluice.run(), "success read=3 inserted=3");

    sql("insert into src values (2, 20), (3, null), (4, 15), (5, 14), (6, 21)");
    assertStep(sluice.dryRun(), "success read=4 inserted=4");
    assertStep(sluice.run(), "success read=4 inserted=4");
    assertStep(sluice.run(), "success");
    assertRows("select id from t order by id", "1", "2", "2", "3", "3", "4", "6");

    assertStep(
        sluice.run(new RunRequest(RunRequest.Mode.RUN, Map.of(), null, true, null)).get(0),
        "success read=8 inserted=8");
    assertStep(sluice.run(), "success");
  }

  @Test
  void aTerminatedStepLeavesTheWatermarkWhereItWas() {
    sql(
        SMALL,
        "create table src (id int, n int, day date)",
        "insert into src values (1, 1, '2024-01-01'), (2, 77, '2024-01-09')");
    sluice.step(
        "source: {table: src}, target: t, errors: {max: 0}, watermark: {column: day, lookback: 2d}");
    assertStep(sluice.run(), "error read=2 rejected=1");

    sql("update src set n = 7 where id = 2");
    assertStep(sluice.run(), "success read=2 inserted=2");
    sql("insert into src values (3, 1, '2024-01-07')");
    assertStep(sluice.run(), "success read=1 inserted=1");
  }

  @Test
  void loadsEachFileOnce() {
    sql("create table t (n int, origin varchar(20))");
    sluice.step(
        "source: {file: in/*.csv, once: true, if_missing: skip}, target: t, columns: {origin: _file}");
    assertStep(sluice.run(), "skipped");
    sluice.write("in/mon.csv", "n\n1\n");
    sluice.run();
    assertStep(sluice.run(), "skipped");

    sluice.write("in/mon.csv", "n\n1\n2\n");
    sluice.write("in/tue.csv", "n\n1\n");
    assertStep(sluice.run(), "success read=2 inserted=2");
    assertRows(
        "select * from t order by origin, n", "1|in/mon.csv", "2|in/mon.csv", "1|in/tue.csv");
  }

  @Test
  void resumeCommitsInInputOrderWithParentsFirst() {
    sql(
        "create table t (id int primary key, boss int, n int check (n < 10), foreign key (boss) references t (id))");
    sluice.csv("id,boss,n", "3,2,1", "9,,77", "1,,1", "4,,1", "2,1,1");
    sluice.step(FILE_TO_T + EVERY_TWO);
    stopInFirstChunk();
    assertRows("select id from t", "1");
    assertErrors("9,~,77 check");

    assertStep(sluice.resume(), "warning read=5 inserted=4 rejected=1");
    assertErrors("9,~,77 check");
  }

  @Test
  void rowsDeepInAChainWaitForTheirLatestAncestor() {
    sql("create table t (id int primary key, boss int, foreign key (boss) references t (id))");
    List<String> lines = new ArrayList<>(List.of("id,boss", "1,"));
    IntStream.rangeClosed(2, 60)
        .filter(id -> id != 40)
        .forEach(id -> lines.add(id + "," + (id - 1)));
    lines.addAll(List.of("100,39", "40,39"));
    sluice.csv(lines.toArray(String[]::new));
    sluice.step(FILE_TO_T + ", recovery: {strategy: resume, commit_every: 40}");
    stopInFirstChunk();
    assertRows("select count(*), max(id) from t", "40|100");

    assertStep(sluice.resume(), "success read=61 inserted=61");
  }

  @Test
  void resumeCommitsInTheOrderOfOrderBy() {
    sql(SMALL);
    sluice.csv("id,n", "1,3", "2,2", "3,1");
    sluice.step(UPSERT + ", order_by: [n], delete_missing: true" + EVERY_TWO);
    stopInFirstChunk();
    assertRows("select id from t order by id", "2", "3");

    assertStep(sluice.resume(), "success read=3 inserted=3");
  }

  @Test
  void resumeChecksTheRestAgainWhenTheTargetHasChanged() {
    sql(SMALL);
    sluice.csv("id,n", "1,1", "2,2", "2,3", "3,3", "4,4");
    sluice.step(FILE_TO_T + EVERY_TWO);
    stopInFirstChunk();
    sql("insert into t values (4, 0)");

    assertStep(sluice.resume(), "warning read=5 inserted=2 rejected=3");
    assertRows("select * from t order by id", "1|1", "3|3", "4|0");
    assertErrors("2,2 unique", "2,3 unique", "4,4 unique");
  }

  @Test
  void anAbortLeavesNoOldRowOpenBehindANewerOne() {
    sql(SMALL);
    sluice.step(UPSERT + EVERY_TWO);
    sluice.csv("id,n", "1,11", "3,33");
    sluice.run();
    sluice.csv("id,n", "1,1", "2,2", "3,3");
    stopInFirstChunk();
    sluice.abort();

    assertRows("select id from t order by id", "1", "2");
    assertErrors("3,33 check");
  }

  @Test
  void aDeleteThatFreesAValueGoesBeforeTheRowThatTakesIt() {
    sql(
        "create table t (id int primary key, code int unique)",
        "insert into t values (1, 10), (2, 20), (3, 30), (4, 40)");
    sluice.csv("op,id,code", "I,5,10", "I,6,20", "U,3,30", "U,4,40", "D,1,");
    sluice.step(UPSERT + ", delete_when: op = 'D', delete_missing: true" + EVERY_TWO);

    assertStep(sluice.run(), "success read=5 inserted=2 unchanged=2 deleted=1 cleared=1");
    assertRows("select * from t order by id", "3|30", "4|40", "5|10", "6|20");
  }

  @Test
  void underFailAStopEndsTheStep() {
    sql(SMALL);
    sluice.csv("id,n", "1,1");
    sluice.step(FILE_TO_T + ", recovery: {strategy: fail}");
    sluice.before(Phase.CHECK, sluice::requestStop);

    assertThat(sluice.run().message()).contains("recovery.strategy");
    assertRows("select count(*) from t", "0");
  }

  @Test
  void aWatermarkPicksUpARowThatChangesBack() {
    sql(
        SMALL,
        "create table src (id int, n int, version int)",
        "insert into src values (1, 1, 5), (2, 1, null)");
    sluice.step(
        "source: {table: src}, target: t, strategy: incremental_update, watermark: {column: version}");
    sluice.run();
    sql("update src set n = 2");
    sluice.run();
    assertStep(sluice.run(), "success");
    sql("update src set n = 1");

    assertStep(sluice.run(), "success read=2 updated=2");
    sql("delete from src");
    sluice.run();
    sql("insert into src values (1, 1, 5), (2, 1, null)");
    assertStep(sluice.run(), "success");
  }

  @Test
  void aFullExtractWaitsUntilAllItsFilesHaveSettled() throws IOException {
    sql(SMALL, "insert into t values (1, 1), (2, 2), (3, 3)");
    sluice.write("in/a.csv", "id,n\n1,1\n2,2\n");
    sluice.write("in/b.csv", "id,n\n3,3\n");
    Files.setLastModifiedTime(folder.resolve("in/a.csv"), FileTime.fromMillis(0));
    String options = "target: t, strategy: incremental_update, delete_missing: true";

    sluice.step("source: {file: in/*.csv, settle: 1h}, " + options);
    assertStep(sluice.run(), "skipped");
    sluice.define(
        "flow: {f: {file: in/*.csv, settle: 1h}}\nsteps: {name: s, source: {flow: f}, "
            + options
            + "}");
    assertThat(sluice.run().message()).contains("in/b.csv has not settled");
    assertRows("select id from t order by id", "1", "2", "3");
  }

  @Test
  void aSuspendingStepThatHasCommittedKeepsItsPlace() {
    sql("create table t (n int)");
    sluice.csv("n", "1", "2", "3");
    sluice.step(FILE_TO_T + ", on_failure: suspend" + EVERY_TWO);
    stopInFirstChunk();
    sql("alter table t rename to away");
    assertThatThrownBy(sluice::resume)
        .isInstanceOfSatisfying(
            SluiceException.class,
            fault -> assertThat(fault.kind()).isEqualTo(SluiceException.Kind.NEEDS_ATTENTION));
    sql("alter table away rename to t");

    assertStep(sluice.resume(), "success read=3 inserted=3");
    assertRows("select n from t order by n", "1", "2", "3");
  }

  @Test
  void stagesAgainWhenTheStagingHasVanished() {
    sql(SMALL);
    sluice.csv("id,n", "1,1", "2,77");
    sluice.step(FILE_TO_T);
    sluice.before(
        Phase.APPLY,
        () ->
            sluice
                .project()
                .database("dw")
                .write(
                    session ->
                        session
                            .dialect()
                            .workspace()
                            .tablesStartingWith(session, "i$_")
                            .forEach(
                                table ->
                                    session.execute(
                                        "delete from "
                                            + session.dialect().syntax().table(table)))));

    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    assertThat(sluice.phases()).filteredOn(Phase.STAGE::equals).hasSize(2);
  }

  /** A stop suspends the step at its next commit. */
  private void stopInFirstChunk() {
    sluice.before(Phase.APPLY, sluice::requestStop);
    assertThatThrownBy(sluice::run).isInstanceOf(JobDeclinedException.class);
  }
}
