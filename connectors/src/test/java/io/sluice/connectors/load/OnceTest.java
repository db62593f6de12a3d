package io.sluice.connectors.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** The rules of {@code once} and of renamed nodes that are the same on every database. */
class OnceTest extends PositionCase {

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.duckdb();
  }

  @Test
  void withAKeyAnEarlierContentLoadsAgainUnderAnyName() {
    sql("create table t (id int primary key, state text)");
    sluice.step("source: {file: in/*.csv, once: true}, target: t, strategy: incremental_update");
    for (String delivery : new String[] {"a=open", "a=closed", "a=open", "b=closed"}) {
      sluice.write("in/" + delivery.charAt(0) + ".csv", "id,state\n1," + delivery.substring(2));
      sluice.run();
      assertRows("select state from t", delivery.substring(2));
    }
  }

  @Test
  void aGzippedFileGrowsInAFlowAndTwoCopiesLoadOnce() throws IOException {
    sql("create table t (n int)");
    sluice.define(
        """
        flow: {lines: {file: '*.csv.gz', once: true}}
        steps: [{name: s, source: {flow: lines}, target: t}]""");
    gzip("a.csv.gz", "n\n1\n");
    gzip("b.csv.gz", "n\n1\n");
    assertStep(sluice.run(), "warning read=1 inserted=1");
    gzip("a.csv.gz", "n\n1\n2\n");
    assertStep(sluice.run(), "success read=1 inserted=1");
    gzip("c.csv.gz", "n\n1\n");
    assertStep(sluice.run(), "warning");
    assertThat(notes()).contains("c.csv.gz", "a.csv.gz");
    assertRows("select n from t order by n", "1", "2");
  }

  @Test
  void aFileKnownOnlyByItsHashMayGrowButNotOnItsLastLine() {
    sql("create table t (n int)");
    sluice.step("source: {file: a.csv, once: true}, target: t");
    sluice.write("a.csv", "n\n1\n2");
    sluice.run();
    sql(
        "update %s set content_hash = substr(content_hash, 1, 64)".formatted(work("loaded_files")),
        "delete from " + work("positions"));

    sluice.write("a.csv", "n\n1\n23\n");
    assertStops(sluice.run(), "a.csv", "has changed");
    sluice.write("a.csv", "n\n1\n2\n3\n");
    assertStep(sluice.run(), "success read=1 inserted=1");
  }

  @Test
  void aRepeatedHeaderAmongTheLoadedRowsHidesNoNewRow() {
    sql("create table t (id int, v text)");
    sluice.step("source: {file: a.csv, once: true}, target: t");
    sluice.csv("id,v", "1,a", "id,v", "2,b");
    sluice.run();
    sluice.csv("id,v", "1,a", "id,v", "2,b", "3,c");
    sluice.run();
    assertRows("select id from t order by id", "1", "2", "3");
  }

  @Test
  void filesAreRememberedForTheirParameters() {
    sql("create table t (id int)");
    sluice.csv("id,region", "1,US", "2,EU");
    regionalStep("source: {file: a.csv, once: true}");
    runFor("EU");
    assertStops(runFor("US"), "per: [region]");

    regionalStep("source: {file: a.csv, once: {per: []}}");
    assertStep(runFor("US"), "skipped");
    regionalStep("source: {file: a.csv, once: {per: [region]}}");
    runFor("US");
    assertStep(runFor("EU"), "skipped");
    assertRows("select id from t order by id", "1", "2");
  }

  @Test
  void fullLoadsFilesAgainOnlyWhereThatDoublesNothing() {
    sql("create table t (n int)", "create table u (n int)");
    sluice.csv("n", "1");
    sluice.step("source: {file: a.csv, once: true}, target: t");
    sluice.run();
    assertStep(runFull(), "skipped");

    sluice.step("source: {file: a.csv, once: true}, target: u");
    assertStops(sluice.run(), "which was t", "--full");
    assertStep(runFull(), "success read=1 inserted=1");
    sql("delete from u");
    assertStep(runFull(), "success read=1 inserted=1");
    assertStep(sluice.run(), "skipped");
  }

  @Test
  void aFileTriggerImpliesOnceForTheFilesThatLand() {
    sluice.define(
        """
        triggers: {file: in/*}
        flow: {sales: {file: in/sales_*.csv}, rates: {file: rates.csv}, both: {join: [sales, rates], match: {a: a}}}
        steps:
          - {name: landed, source: {file: in/a.csv}, target: t}
          - {name: marked, source: {file: data/*.csv}, target: t}
          - {name: joined, source: {flow: both}, target: t}
          - {name: fixed, source: {file: rates.csv}, target: t}
          - {name: whole, source: {file: in/*.csv}, target: t, clear_target: true}
          - {name: always, source: {file: in/*.csv, once: false}, target: t}""");

    assertThat(sluice.mapping().once()).containsOnlyKeys("landed", "marked", "joined");
    assertThat(sluice.mapping().once().get("joined").files())
        .extracting(file -> file.path())
        .containsExactly("in/sales_*.csv");
  }

  @Test
  void aRenamedSequenceGoesOn() {
    sql("create table t (sk bigint, n int)");
    sluice.csv("n", "1");
    String mapping =
        """
        flow: {rows: {file: a.csv}, %1$s: {from: rows, sequence: {column: sk}%2$s}}
        steps: [{name: s, source: {flow: %1$s}, target: t}]""";
    sluice.define(mapping.formatted("keyed", ""));
    sluice.run();
    sluice.define(mapping.formatted("numbered", ""));
    assertThatThrownBy(sluice::run).hasMessageContaining("'was: keyed'");

    sluice.define(mapping.formatted("numbered", ", was: keyed"));
    sluice.run();
    sluice.run();
    assertRows("select sk from t order by sk", "1", "2", "3");
  }

  @Test
  void aNewStepUnderAFormerNameHasAnErrorStackOfItsOwn() {
    sql("create table t (n int)");
    sluice.csv("n", "x");
    String step = "{source: {file: a.csv}, target: t, name: %s}";
    sluice.define("steps: [%s]".formatted(step.formatted("s")));
    sluice.run();
    sluice.define("steps: [%s]".formatted(step.formatted("first, was: s")));
    sluice.replay();
    sluice.csv("n", "y");
    sluice.define("steps: [%s]".formatted(step.formatted("s, was: []")));
    sluice.run();

    assertThat(sluice.errors())
        .extracting(row -> row.step() + " " + describe(row))
        .containsExactly("first x type", "s y type");
  }

  private void gzip(String name, String text) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(name)))) {
      out.write(text.getBytes(UTF_8));
    }
  }
}
