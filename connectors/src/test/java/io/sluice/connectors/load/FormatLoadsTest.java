package io.sluice.connectors.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.formats.Samples;
import io.sluice.connectors.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the file formats meet the error stack, dry runs, {@code once} and flows. */
class FormatLoadsTest extends LoadCase {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @Test
  void everyExampleLoadsTheSameRows() throws IOException {
    Path example = Path.of(Files.isDirectory(Path.of("examples")) ? "." : "..", "examples/formats");
    PathUtils.copyDirectory(example.resolve("data"), folder.resolve("data"));
    List<Path> mappings;
    try (Stream<Path> files = Files.list(example.resolve("mappings"))) {
      mappings = files.sorted().toList();
    }
    assertThat(mappings).hasSize(9);
    for (Path mapping : mappings) {
      String name = PathUtils.getBaseName(mapping);
      List<String> lines = Files.readAllLines(mapping);
      sql(lines.get(2).replace("sql:", ""));
      sluice.define(
          "steps:\n  - name: " + name + "\n" + String.join("\n", lines.subList(4, lines.size())));
      assertStep(sluice.run(), "warning read=3 inserted=2 rejected=1");
      assertRows(
          "select * from " + name + "_sales order by sku", "Köln|007|2|1.50", "Bonn|009|1|12.25");
    }
  }

  @Test
  void aBadRecordIsFixedAndReplayed() {
    sql("create table t (id int primary key, amount numeric(5,2))");
    sluice.write("r.cpy", "01 R. 05 ID PIC 9. 05 AMOUNT PIC S9V99.");
    sluice.write("a.dat", "112J21x3");
    sluice.step("source: {file: a.dat, copybook: r.cpy}, target: t");
    assertThat(sluice.dryRun().counts().byLabel()).containsEntry("rejected", 1L);
    assertRows("select count(*) from t", "0");

    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    assertThat(sluice.errors().get(0).reasons().toString())
        .contains("AMOUNT at offset 1 is X'317833'");
    sluice.fix("id=2", "id=3");
    sluice.replay();
    assertRows("select * from t", "1|-1.21");
    sluice.fix("id=3", "amount=1.03");
    sluice.replay();
    assertRows("select * from t order by id", "1|-1.21", "3|1.03");
  }

  @ParameterizedTest
  @ValueSource(strings = {"int", "text"})
  void aFilterPicksTheRecordsThatAViewIsRightFor(String type) {
    sql("create table t (amount " + type + ")");
    sluice.write(
        "r.cpy",
        "01 HEAD. 05 KIND PIC X. 05 NAME PIC XX. 01 SALE. 05 FILLER PIC X. 05 AMOUNT PIC 99.");
    sluice.write("a.dat", "Hab\nS12\nS1x\n");
    sluice.step("source: {file: a.dat, copybook: r.cpy}, filter: kind = 'S', target: t");
    assertStep(sluice.run(), "warning read=3 filtered=1 inserted=1 rejected=1");
    assertStep(sluice.replay(), "warning recycled=1 rejected=1");
    sluice.fix("kind=S", "amount=13");
    sluice.replay();

    sluice.define(
        "flow: {all: {file: a.dat, copybook: r.cpy}, sales: {from: all, filter: kind = 'S'}}\n"
            + "steps: {name: other, was: [], source: {flow: sales}, target: t}");
    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    assertRows("select * from t order by 1", "12", "12", "13");
  }

  @Test
  void onceReadsWhatIsNewInDocumentsAndArchivesThroughAFlow() throws IOException {
    sql("create table t (n int)");
    sluice.define(
        """
        flow: {rows: {file: 'in/*', rows: /r/i, once: true}}
        steps: [{name: s, source: {flow: rows}, target: t}]""");
    sluice.write("in/a.xml", "<r><i n='1'/></r>");
    sluice.write("in/empty.json", "{\"r\": {\"i\": []}}");
    byte[] two = "<r><i n='2'/></r>".getBytes(UTF_8);
    Files.write(folder.resolve("in/b.zip"), Samples.zip(Map.of("c.xml", two)));
    assertStep(sluice.run(), "success read=2 inserted=2");

    sluice.write("in/a.xml", "<r><i n='1'/><i n='3'/></r>");
    byte[] four = "{\"r\": {\"i\": [{\"n\": 4}]}}".getBytes(UTF_8);
    Files.write(folder.resolve("in/b.zip"), Samples.zip(Map.of("c.xml", two, "d.json", four)));
    assertStep(sluice.run(), "success read=2 inserted=2");
    assertRows("select * from t order by n", "1", "2", "3", "4");
  }

  @Test
  void anEmptyArrayLoadsNothing() {
    sql("create table t (id int primary key, n int not null)");
    sluice.write("a.json", "[]");
    sluice.step("source: {file: a.json}, columns: {n: 2 * cast(qty as int)}, target: t");
    assertStep(sluice.run(), "skipped");
  }
}
