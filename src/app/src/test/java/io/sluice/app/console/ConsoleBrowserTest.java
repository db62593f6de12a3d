package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.F8;

import io.sluice.connectors.testing.Slow;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Uses the console as a steward would. Each test has a mapping of its own. */
@Slow
class ConsoleBrowserTest extends BrowserFixture {
  private static String taken(String element) {
    return ".diagram .taken:not(.bpmn-label)[data-bpmn-id='%s']".formatted(element);
  }

  @Test
  void aStewardCompletesAReviewAndResumesTheRunAfterItsError() throws Exception {
    shop.database.execute("create table reviewed (n int)");
    shop.shell
        .write("reviewed.csv", "n\n1\ntwo\n")
        .write(
            "mappings/reviewed.yaml",
            """
            steps:
              - {name: rows, source: {file: reviewed.csv}, target: reviewed, errors: {review: {candidate_groups: stewards}}}
              - {name: total, sql: insert into reviewed_total select sum(n) from reviewed}
            """);
    shop.run("reviewed");

    visit("");
    browser.sees("#reviews", "stewards");
    browser.photograph("reviews");
    browser.press("1 bad row");
    browser.click(".faulty");
    browser.keys("2", ENTER);
    browser.seesExactly(1, "tr.fixed");
    browser.press("Take back");
    browser.seesExactly(0, "tr.fixed");
    visit("");
    browser.press("Discard the rows");
    browser.sees("dialog h2", "Discard 1 open row");
    browser.press("Discard them");
    browser.sees(STATUS, "error");
    shop.database.execute("create table reviewed_total (n int)");
    browser.press("Resume");

    browser.sees(STATUS, "success");
    assertThat(browser.texts(".legend li")).containsExactlyInAnyOrder("1 inserted", "1 filtered");
    assertThat(shop.database.rows("select n from reviewed_total")).containsExactly("1");
  }

  @Test
  void anUndoShowsItsFindingsFirstAndThenTakesTheRunBack() throws Exception {
    shop.database.execute("create table undone (id int primary key, n int)");
    shop.shell
        .write("undone.csv", "id,n\n1,1\n4711,2\n")
        .write(
            "mappings/undone.yaml",
            "{undo: 1d, steps: [{name: rows, source: {file: undone.csv}, target: undone}, {name: total, sql: select 1}]}");
    visit("mappings/undone");
    browser.press("Run");
    browser.sees(STATUS, "success");
    shop.database.execute("update undone set n = 3 where id = 4711");
    browser.press("Undo");
    browser.sees("dialog .notice.error", "4711");
    browser.press("Cancel");

    shop.database.execute("update undone set n = 2 where id = 4711");
    browser.press("Undo");
    browser.sees("dialog", "deletes 2 rows");
    browser.sees("dialog .notice.warning", "SQL step cannot be undone");
    assertThat(shop.database.rows("select count(*) from undone")).containsExactly("2");
    browser.press("Undo the run");
    browser.sees("h1", "Undo of undone");
    assertThat(shop.database.rows("select count(*) from undone")).containsExactly("0");
    browser.click(".notice a");
    browser.sees(".notice", "has undone this one");
  }

  @Test
  void aStewardSeesAWarningFixesTheRowsReplaysAndSeesSuccess() throws IOException {
    shop.shell.write(
        "sales.csv",
        IntStream.rangeClosed(1, 40)
            .mapToObj("%d,2025-03-03,ASSAM,1,6.50,DE\n"::formatted)
            .collect(
                Collectors.joining(
                    "",
                    "id,sold_on,product_code,qty,price,land\n",
                    """
                    41,2025-03-04,SENCHA,two,8.90,FR
                    42,2025-03-04,CHIA,3,7.20,NL
                    43,2025-03-04,ASSAM,1,6.50,Germany
                    44,2025-03-04,CHAI,2,7.20,Germany
                    45,2025-03-05,SENCHA,5,8.90,Germany
                    46,2025-02-30,ASSAM,4,6.50,
                    47,2025-03-05,CHAI,-1,7.20,DK
                    """)));
    visit("mappings/sales");
    browser.sees(".empty", "No runs yet");
    browser.press("Dry run");
    browser.sees(".notice", "7 rows would be rejected");
    assertThat(shop.database.rows("select count(*) from sale")).containsExactly("0");

    visit("mappings/sales");
    browser.press("Run");
    browser.sees(STATUS, "warning");
    browser.seesExactly(1, taken("run.warned"));
    browser.seesExactly(0, taken("step.statistics.task"));
    assertThat(browser.texts(".legend li")).containsExactly("40 inserted", "7 rejected");
    browser.photograph("run");
    browser.press("Step sales");
    browser.seesExactly(1, taken("within_limits_to_apply"));
    browser.seesExactly(1, taken("loaded"));
    browser.seesExactly(0, taken("trace"));
    browser.photograph("step");

    browser.press("Review the rows");
    browser.seesExactly(7, ROWS);
    assertThat(browser.texts(".faulty > span"))
        .containsExactly("two", "CHIA", "Germany", "Germany", "Germany", "2025-02-30", "-1");
    assertThat(browser.address()).contains("?run=");
    browser.click(".faulty");
    browser.keys("2", F8, "CHAI", ENTER);
    browser.sees(".notice.fixed", "2 open rows edited");
    browser.photograph("errors");

    browser.type("#where", "land=Germany", ENTER);
    browser.seesExactly(3, ROWS);
    browser.press("Set in all…");
    browser.type("[name=value]", "DE", ENTER);
    browser.sees(".empty", "No row matches");
    browser.press("Show all open rows");
    browser.seesExactly(5, "tr.fixed");

    browser.click(ROWS + ":nth-child(6) input");
    browser.click(ROWS + ":nth-child(7) input");
    browser.press("Discard…");
    browser.press("Discard 2 rows");
    browser.seesExactly(5, ROWS);
    browser.click(ROWS + " th button");
    browser.sees(".history", "Fixed by steward\nqty: two → 2");
    browser.press("Close");

    browser.press("Replay");
    browser.sees(STATUS, "success");
    browser.seesExactly(1, taken("run.succeeded"));
    assertThat(
            shop.database.rows(
                "select id, product_id, qty, land from sale where id > 40 order by id"))
        .containsExactly("41|2|2|FR", "42|3|3|NL", "43|1|1|DE", "44|3|2|DE", "45|2|5|DE");

    visit("mappings/sales/errors");
    browser.sees(".empty", "No open rows");
    visit("mappings/sales");
    browser.seesExactly(2, ".bars a");
    browser.photograph("mapping");
  }

  @Test
  void aDryRunHidesNoFailureAndATypoNoHistory() throws Exception {
    String mapping =
        """
        steps:
          - {name: notes, source: {file: mended.csv}, target: note, errors: {max: 1}}
          - {name: tidy, sql: select 1}
        """;
    shop.shell
        .write("mended.csv", "id,body\n1,a\n2,b\n3,c\nfour,d\nfive,e\n")
        .write("mappings/mended.yaml", mapping);
    visit("runs/" + shop.run("mended").run().id());
    browser.sees(".legend", "3 not written");

    shop.shell.write("mended.csv", "id,body\n1,a\n");
    visit("mappings/mended");
    browser.press("Dry run");
    browser.sees(STATUS, "would succeed");
    browser.seesExactly(1, taken("run.succeeded"));
    browser.seesExactly(0, taken("step.tidy.task") + ".at-success");
    browser.useDark(true);
    browser.photograph("dry");
    browser.useDark(false);
    visit("mappings/mended");
    browser.sees(".notice.error", "failed");
    assertThat(browser.texts("tbody tr:first-child td"))
        .contains("would succeed")
        .endsWith("1", "–", "–", "–", "–");

    shop.shell.write("mappings/mended.yaml", mapping.replace("target", "tagret"));
    visit("");
    browser.press("mended");
    browser.sees(".notice.error", "tagret");
    browser.seesExactly(2, "tbody tr");
  }

  @Test
  void aLoadThatIsCutShortSaysHowManyRowsRemain() throws Exception {
    // The third row waits for the gate, once an earlier transaction has committed the first two.
    shop.database.execute(
        """
        create table chunked (n int);
        create function wait_at_three() returns trigger language plpgsql as
          'begin if new.n = 3 and exists (select from chunked where xmin::text <> txid_current()::text)
          then perform pg_advisory_xact_lock(8); end if; return new; end';
        create trigger waits before insert on chunked for each row execute function wait_at_three()""");
    shop.shell
        .write("chunked.csv", "n\n1\n2\n3\n4\n5\n6\n7\n")
        .write(
            "mappings/chunked.yaml",
            "steps: [{name: rows, source: {file: chunked.csv}, target: chunked, recovery: {strategy: resume, commit_every: 2}}]");
    try (Connection gate = shop.database.connect();
        Statement statement = gate.createStatement()) {
      statement.execute("select pg_advisory_lock(8)");
      visit("mappings/chunked");
      browser.press("Run");
      browser.sees(".legend", "5 still to be written");
      browser.sees(".step", "7 rows read");
      browser.press("Stop");
      browser.sees("#toasts", "stops");
    }
    browser.sees(".step .badge", "suspended");
    browser.press("Abort");
    browser.press("Abort the run");
    browser.sees(
        ".legend", shop.database.rows("select 7 - count(*) from chunked").get(0) + " not written");
    browser.sees(".step", "7 rows read");
    browser.photograph("aborted");
  }

  @Test
  void aRunIsStoppedResumedAndAborted() throws Exception {
    try (Connection gate = shop.database.connect();
        Statement statement = gate.createStatement()) {
      statement.execute("select pg_advisory_lock(7)");
      visit("mappings/month_end");
      browser.press("Run");
      browser.type("[name=gate]", "seven", ENTER);
      browser.sees("dialog .error", "seven");
      browser.press("Cancel");
      browser.press("Run");
      browser.type("[name=gate]", "7", ENTER);
      browser.seesExactly(1, taken("step.wait.task") + ".at-running");
      browser.sees(".facts", "Started by\nsteward\nParameters\ngate = 7");
      browser.script("getSelection().selectAllChildren(document.querySelector('h1'))");
      String facts = browser.texts(".facts").get(0);
      browser.seesNoLonger(".facts", facts);
      assertThat(browser.script("return getSelection().toString()")).isEqualTo("Run of month_end");
      browser.press("Stop");
      browser.sees("#toasts", "stops");
    }
    browser.sees(STATUS, "suspended");
    browser.press("Resume");
    browser.seesExactly(1, taken("step.close.suspend"));
    browser.sees(STATUS, "suspended");
    browser.sees(".notice", "closing");
    browser.sees(".notice", "is suspended again");
    browser.photograph("suspended");

    visit("mappings/month_end");
    browser.press("Run");
    browser.type("[name=gate]", "7", ENTER);
    browser.sees("dialog .error", "Resume or abort it first");
    browser.click("dialog .error a");

    browser.press("Abort");
    browser.press("Abort the run");
    browser.sees(STATUS, "aborted");
  }

  @Test
  void theFlowShowsWhatBreaksRepeatability() throws IOException {
    visit("mappings/regions");

    browser.sees(".flow .breaks", "together");
    browser.sees(".flow .affected", "short");
    browser.seesExactly(3, ".flow .repeatable");
    browser.photograph("flow");
  }

  @Test
  void faultsAreExplainedWhereTheyAre() throws IOException {
    visit("");
    browser.sees("#attention", "stpes");
    browser.photograph("overview");
    visit("runs/none");
    browser.sees("[role=alert]", "There is no run 'none'");
  }
}
