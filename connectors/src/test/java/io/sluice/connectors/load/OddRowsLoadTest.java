package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StepNotes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is found out about a file, as whole steps meet it. No database has a part in that. */
class OddRowsLoadTest extends LoadCase {

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.duckdb();
  }

  @BeforeEach
  void createTarget() {
    sql("create table t (shop text, n decimal(9,2))");
  }

  @Test
  void aStepListsItsGuessesOnceHoweverOftenItReads() {
    sluice.csv("shop;n", "a;1", "shop;n", "b;2", "c;7,25");
    sluice.step(FILE_TO_T + ", recovery: {strategy: resume, commit_every: 1}");

    assertStep(sluice.run(), "success read=3 inserted=3");
    assertThat(notes())
        .containsExactly(
            "Repeated headers passed over: 1, from a.csv, line 3",
            "a.csv: numbers in n have a decimal comma (`decimal`)",
            "a.csv: the header is on line 1 (`skip`)",
            "a.csv: the separator is ';' (`delimiter`)");
  }

  @Test
  void aDryRunNamesTheOptionThatWouldMendARow() {
    sluice.csv("shop,n", "\"\\\"Kim\\\", Bonn\",1", "b,2");
    sluice.step(FILE_TO_T);

    assertStep(sluice.dryRun(), "warning read=2 inserted=1 rejected=1");
    assertThat(notes()).anyMatch(note -> note.startsWith("Malformed rows that `escape"));
  }

  @Test
  void aFlowListsItsGuessesAndLeavesTotalsToItsFilter() {
    sluice.csv("shop;n", "a;1,5", "b;2", "Total;3,5");
    String steps = "steps: [{name: s, source: {flow: g}, target: t}]";
    String flow =
        "flow: {f: {file: a.csv, types: {n: 'decimal(9,2)'}}, g: {from: f, filter: \"%s\"}}\n";
    sluice.define(flow.formatted("n > 0") + steps);
    assertThat(sluice.run().message()).contains("a.csv, line 4", "total_rows");

    sluice.define(flow.formatted("shop <> 'Total'") + steps);
    assertStep(sluice.run(), "success read=2 inserted=2");
    assertThat(notes()).hasSize(3).contains("a.csv: numbers in n have a decimal comma (`decimal`)");
  }

  @Test
  void aTotalStopsAStepUnlessItsFilterNamesIt() {
    sluice.csv("shop,n", "a,1", "b,2", "Total,3");
    sluice.step(FILE_TO_T);
    assertThat(sluice.run().message()).contains("a.csv, line 4", "total_rows");

    sluice.step(FILE_TO_T + ", filter: \"shop <> 'Total'\"");
    assertStep(sluice.run(), "success read=3 filtered=1 inserted=2");
  }

  @Test
  void aFileThatGrewGivesAllItsNewRowsWhateverWasPassedOverAbove() {
    sluice.step("source: {file: a.csv, once: true, total_rows: skip}, target: t");
    sluice.csv("shop,n", "a,1", "shop,n", "b,2", "Total,3");
    sluice.run();
    sluice.csv("shop,n", "a,1", "shop,n", "b,2", "Total,3", "shop,n", "c,4", "d,5", "Total,9");

    assertStep(sluice.run(), "success read=2 inserted=2");
    assertRows("select shop from t order by shop", "a", "b", "c", "d");
  }

  @Test
  void aWorkbookThatGrewByRowsAndSheetsGivesThose() throws IOException {
    sluice.step(
        "source: {file: a.xlsx, sheet: '*', once: true}, target: t, columns: {shop: _file}");
    months(2, 1);
    sluice.run();
    months(2, 2, 1);

    assertStep(sluice.run(), "success read=2 inserted=2");
    assertRows(
        "select * from t order by shop, n",
        "a.xlsx[1]|1.00",
        "a.xlsx[1]|2.00",
        "a.xlsx[2]|1.00",
        "a.xlsx[2]|2.00",
        "a.xlsx[3]|1.00");
  }

  @Test
  void aRejectedRowKeepsItsCentury() {
    sql("create table born (id int check (id > 0), d date)");
    sluice.csv("id,d", "0,31/01/35");
    sluice.step("source: {file: a.csv, date_format: dd/MM/yy, years_from: 1930}, target: born");
    sluice.run();
    sluice.step("source: {file: a.csv, date_format: dd/MM/yy}, target: born");
    sluice.fix("id=0", "id=1");
    sluice.replay();

    assertRows("select * from born", "1|1935-01-31");
  }

  private void months(int... rowsBySheet) throws IOException {
    try (OutputStream file = Files.newOutputStream(folder.resolve("a.xlsx"));
        Workbook workbook = new Workbook(file, "test", "1.0")) {
      for (int month = 1; month <= rowsBySheet.length; month++) {
        Worksheet sheet = workbook.newWorksheet(String.valueOf(month));
        sheet.value(0, 0, "n");
        for (int row = 1; row <= rowsBySheet[month - 1]; row++) {
          sheet.value(row, 0, row);
        }
      }
    }
  }

  private List<String> notes() {
    return sluice
        .project()
        .database("dw")
        .read(session -> new StepNotes(session, sluice.runId()).byStep())
        .get("s")
        .stream()
        .map(Note::text)
        .toList();
  }
}
