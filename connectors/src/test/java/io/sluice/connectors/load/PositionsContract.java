package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.database.CanonicalText;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.load.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What watermarks, {@code once} and {@code was} store, on each database. */
abstract class PositionsContract extends PositionCase {

  @Test
  void aMarkBelongsToItsParametersAndItsSource() {
    sql(
        "create table src (id int, region varchar(2))",
        "create table t (id int)",
        "insert into src values (1, 'US'), (2, 'EU')");
    regionalStep("source: {table: src}, watermark: {column: id}");
    runFor("EU");
    assertStops(runFor("US"), "region=EU", "per: [region]");

    regionalStep("source: {table: src}, watermark: {column: id, per: [region]}");
    assertStep(runFor("US"), "success read=2 filtered=1 inserted=1");
    assertStep(runFor("EU"), "success");
    assertRows("select id from t order by id", "1", "2");

    regionalStep("source: {query: select * from src}, watermark: {column: id, per: [region]}");
    assertStops(runFor("EU"), "which was src", "--full");
  }

  @Test
  void aRowThatTheFilterDropsForNowLoadsLater() {
    sql(
        "create table src (id int, region varchar(2))",
        "create table t (id int)",
        "insert into src values (2, 'US'), (1, 'EU')");
    regionalStep("source: {table: src}, order_by: [id], watermark: {column: id}");
    assertStep(runFor("EU"), "success read=2 filtered=1 inserted=1");

    regionalStep("source: {table: src}, watermark: {column: id, per: []}");
    assertStep(runFor("US"), "success read=1 inserted=1");
    assertRows("select id from t order by id", "1", "2");
  }

  @Test
  void aRecycledRowIsNotAppendedAgainWhenItsSourceMendsItToo() {
    sql(
        "create table src (id int, n int)",
        "create table t (id int, n int check (n > 0))",
        "insert into src values (1, 0), (2, 1)");
    sluice.step("source: {table: src}, target: t, watermark: {column: id}");
    sluice.run();
    sluice.fix("id=1", "n=5");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
    assertStep(sluice.run(), "success");

    sql("update src set n = 5 where id = 1");
    assertStep(sluice.run(), "success");
    assertRows("select * from t order by id", "1|5", "2|1");
  }

  @Test
  void aKeyFromASequenceDoesNotTellACopyFromNewRows() {
    sql("create table t (sk int primary key, n int)");
    sluice.define(
        """
        flow: {f: {file: in/*.csv, once: true}, numbered: {from: f, sequence: {column: sk}}}
        steps: [{name: s, source: {flow: numbered}, target: t}]""");
    sluice.write("in/a.csv", "n\n1\n2\n");
    sluice.run();
    sluice.write("in/b.csv", "n\n1\n2\n");
    assertStep(sluice.run(), "warning");

    sluice.write("in/a.csv", "n\n7\n2\n");
    assertStops(sluice.run(), "in/a.csv", "--full");
    assertRows("select n from t order by n", "1", "2");
  }

  @Test
  void aRejectedRowMovesNoMarkAndIsStoredOnce() {
    sql(
        "create table src (id int, n int)",
        "create table t (id int, n int check (n > 0))",
        "insert into src values (999, 0), (1, 1)");
    sluice.step(
        "source: {query: select * from src}, target: t, order_by: [id], watermark: {column: id}");
    sluice.run();
    sql("insert into src values (2, 1)");
    assertStep(sluice.run(), "success read=1 inserted=1");
    sql("insert into src values (3, 1)");
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertErrors("999,0 check");
  }

  @Test
  void aRowAheadOfTheSourcesClockLoadsOnceAndHidesNone() {
    LocalDateTime inTheWest = LocalDateTime.now(ZoneOffset.ofHours(-8)).withNano(0);
    String insert = "insert into src values (%s, '%s')";
    sql(
        "create table src (id int, changed %s)"
            .formatted(database.hasMySqlProtocol() ? "datetime" : "timestamp"),
        "create table t (id int)",
        insert.formatted(1, "2024-01-01 09:00:00"),
        insert.formatted(2, CanonicalText.TIMESTAMP.format(inTheWest.plusHours(6))));
    sluice.step("source: {query: select * from src}, target: t, watermark: {column: changed}");
    sluice.run();

    sql(
        insert.formatted(3, CanonicalText.TIMESTAMP.format(inTheWest)),
        insert.formatted(4, "2024-01-01 08:10:00"));
    assertStep(sluice.run(), "success read=2 inserted=2");
    sql("update src set id = 40 where id = 4");
    assertStep(sluice.run(), "success");
    assertThat(notes()).contains("Not appended again: 1 row");
    assertRows("select id from t order by id", "1", "2", "3", "4");
  }

  @Test
  void aLateChangeDoesNotOverwriteANewerOne() {
    sql(
        "create table src (id int, n int, seq int)",
        "create table t (id int primary key, n int)",
        "insert into src values (1, 20, 20), (2, 21, 21)");
    sluice.step(
        "source: {table: src}, target: t, strategy: incremental_update, duplicates: last, order_by: [seq], watermark: {column: seq, lookback: 5}");
    sluice.run();
    sql("insert into src values (1, 18, 18), (3, 19, 19)");

    assertStep(sluice.run(), "success read=3 inserted=1 unchanged=1 superseded=1");
    assertRows("select * from t order by id", "1|20", "2|21", "3|19");
  }

  @Test
  void aGrownFileGivesItsNewRowsAndACopyNone() {
    sql("create table t (n int check (n < 10))");
    sluice.step("source: {file: in/*.csv, once: true}, target: t");
    sluice.write("in/a.csv", "n\n1\n2");
    sluice.run();
    sluice.write("in/a.csv", "n\n1\n2\n3\n44\n");
    sluice.write("in/a (1).csv", "n\n1\n2\n3\n44\n");
    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    assertThat(notes()).contains("in/a (1).csv was passed over");
    assertThat(sluice.errors()).extracting(ErrorRow::line).containsExactly(5L);
    assertStep(sluice.run(), "skipped");

    sluice.write("in/a.csv", "n\n1\n7\n3\n44\n");
    assertStops(sluice.run(), "in/a.csv", "--full");
    assertRows("select n from t order by n", "1", "2", "3");
  }

  @Test
  void aRenamedStepIsRefusedUntilItSaysWhatItWas() throws IOException {
    sql(
        "create table src (id int, n int)",
        "create table t (id int, n int check (n > 0))",
        "insert into src values (1, 1), (2, 0)");
    String step =
        "{source: {table: src}, target: t, watermark: {column: id}, keep: {after: [extract]}, name: %s}";
    sluice.define("steps: [%s]".formatted(step.formatted("s")));
    sluice.run();
    sql("delete from " + work("step_targets"));
    sluice.define("steps: [%s]".formatted(step.formatted("orders")));
    assertThatThrownBy(sluice::run).hasMessageContaining("'was: s'");

    sluice.define("steps: [%s]".formatted(step.formatted("orders, was: s")));
    assertThat(sluice.errors()).extracting(ErrorRow::step).containsExactly("orders");
    assertStep(sluice.dryRun(), "success");
    sluice.fix("id=2", "n=2");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
    assertRows("select distinct step_name from " + work("kept_rows"), "orders");

    sluice.define("steps: [%s]".formatted(step.formatted("s")));
    assertStep(sluice.run(), "success");
    assertRows("select id from t order by id", "1", "2");

    // The mapping's own file, as if all that had run under another name.
    for (String table :
        new String[] {
          "run_log", "error_stacks", "error_ids", "positions", "watermark_rows", "step_targets"
        }) {
      sql("update %s set mapping = 'old'".formatted(work(table)));
    }
    assertThatThrownBy(sluice::run).hasMessageContaining("'was: old'");
    sluice.define("was: old\nsteps: [%s]".formatted(step.formatted("again, was: s")));
    assertStep(sluice.run(), "success");
    Files.copy(folder.resolve("mappings/m.yaml"), folder.resolve("mappings/old.yaml"));
    assertThatThrownBy(sluice::run).hasMessageContaining("old.yaml is still there");
  }

  @Test
  void theRowsThatAnAbortedRunCommittedAreNotAppendedAgain() {
    sql(
        "create table src (id int)",
        "create table t (id int check (id > 0))",
        "insert into src values (0), (1), (1), (2), (3), (4)");
    String chunked = ", target: t, order_by: [id], recovery: {strategy: resume, commit_every: 2}";
    sluice.step("source: {table: src}, watermark: {column: id}" + chunked);
    abortAfterFirstChunk();
    assertStep(sluice.run(), "success read=4 inserted=4");
    sql("insert into src values (4)");
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertRows("select id from t order by id", "1", "1", "2", "3", "4", "4");
    assertErrors("0 check");

    sluice.csv("id", "5", "6", "7");
    sluice.step("source: {file: a.csv, once: true}" + chunked);
    abortAfterFirstChunk();
    assertStops(sluice.run(), "only some rows", "--full");
  }

  private void abortAfterFirstChunk() {
    sluice.before(Phase.APPLY, sluice::requestStop);
    assertThatThrownBy(sluice::run).isInstanceOf(JobDeclinedException.class);
    sluice.abort();
  }

  @Test
  void anExtractIsNotReusedAfterTheMarkHasMovedOn() {
    sql("create table src (id int)", "create table t (id int)", "insert into src values (1)");
    sluice.step(
        "source: {table: src}, target: t, watermark: {column: id}, keep: {after: [extract], until: purge}");
    sluice.run();

    assertStops(
        sluice
            .run(new RunRequest(RunRequest.Mode.RUN, Map.of(), null, false, sluice.runId()))
            .get(0),
        "--reuse");
    assertRows("select id from t", "1");
  }
}
