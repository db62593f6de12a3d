package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ARROW_DOWN;
import static org.openqa.selenium.Keys.ARROW_LEFT;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the console as a steward would. Each test has a mapping of its own. */
@Slow
class ConsoleBrowserTest {
  private static final String ROWS = ".grid tbody tr";
  private static final String STATUS = ".title .badge";

  private static Browser browser;
  private static Shop shop;

  @BeforeAll
  static void signIn(@TempDir Path folder) throws IOException {
    browser = new Browser();
    shop = new Shop(folder);
    browser.open(shop.server.url());
    browser.type("[name=username]", "steward");
    browser.type("[name=password]", "darjeeling", ENTER);
    browser.sees("#refused", "do not match");
    browser.photograph("login");
    browser.type("[name=username]", "steward");
    browser.type("[name=password]", "oolong", ENTER);
    browser.sees("#session", "steward");
  }

  @AfterEach
  void noScriptFailed() {
    assertThat(browser.scriptErrors()).isEmpty();
  }

  @AfterAll
  static void close() {
    Shop served = shop;
    try (served) {
      if (browser != null) {
        browser.close();
      }
    }
  }

  private static void visit(String page) {
    browser.open(shop.server.url() + "#/" + page);
  }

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
    browser.seesExactly(1, ROWS);
    visit("");
    browser.press("Discard the rows");
    browser.press("Discard them");
    browser.sees(STATUS, "error");
    shop.database.execute("create table reviewed_total (n int)");
    browser.press("Resume");

    browser.sees(STATUS, "success");
    assertThat(browser.texts(".legend li")).containsExactlyInAnyOrder("1 inserted", "1 filtered");
    assertThat(shop.database.rows("select n from reviewed_total")).containsExactly("1");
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
    assertThat(
            browser.texts(".faulty button").stream()
                .map(text -> text.lines().findFirst().orElseThrow()))
        .containsExactly("two", "CHIA", "Germany", "Germany", "Germany", "2025-02-30", "-1");
    browser.photograph("errors");
    browser.click(".faulty button");
    browser.keys("2", ENTER);
    browser.seesExactly(1, "tr.fixed");
    browser.keys(ARROW_DOWN, ARROW_LEFT, ENTER, "MINT", ESCAPE, ENTER, "CHAI", ENTER);
    browser.seesExactly(2, "tr.fixed");

    browser.type("[data-key=where]", "land=Germany", ENTER);
    browser.seesExactly(3, ROWS);
    browser.press("Set in all…");
    browser.keys("DE");
    browser.photograph("bulk");
    browser.press("Set the value");
    browser.sees(".empty", "No row matches");
    browser.press("Show all open rows");
    browser.seesExactly(5, "tr.fixed");
    browser.click(ROWS + ":nth-child(6) input");
    browser.click(ROWS + ":nth-child(7) input");
    browser.photograph("selected");
    browser.press("Discard…");
    browser.press("Discard");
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
  void aRowShowsWhatItHoldsBackAndAStaleEditIsRefused() throws Exception {
    shop.shell.write("balances.csv", "account,euros\n7,-5\n7,10\n7,20\n");
    shop.run("balances");
    visit("mappings/balances/errors");
    browser.click(ROWS + " th button");
    browser.sees("dialog", "holds back 2 later rows");
    browser.photograph("story");
    browser.keys(ESCAPE);

    new ErrorEditor(shop.project, shop.project.folder().mapping("balances"), "colleague")
        .fix(
            new Selection(Set.of(ErrorState.REJECTED), List.of(), null, null, null, null, Map.of()),
            Map.of("euros", "55"));
    browser.click(".faulty button");
    browser.keys("5", ENTER);

    browser.sees("#toasts", "has changed since you read it");
    browser.sees(".faulty button", "55");
  }

  @Test
  void markupInARowStaysTextAndAnEditedExportIsImported(@TempDir Path folder) throws Exception {
    String markup = "<img src=x onerror=alert(1)><b>bold</b>";
    shop.shell.write("notes.csv", "id,body\n1," + markup + "\n");
    shop.run("notes");
    visit("mappings/notes/errors");
    browser.sees(".faulty button", markup.substring(0, 20));
    browser.click(ROWS + " th button");
    browser.sees("dialog", markup);
    browser.seesExactly(0, "main img, main b, dialog img, dialog b");
    browser.keys(ESCAPE);

    String link = "/" + browser.attribute("a[href*='format=csv']", "href");
    String export = Api.signedIn(shop.server.port(), "steward:oolong").get(link).body();
    Path sheet =
        Files.writeString(
            folder.resolve("edited.csv"), export.replace(",'" + markup + ",", ",still wrong,"));
    browser.press("Import…");
    browser.type("[type=file]", sheet.toString());
    browser.press("Import");

    browser.sees("tr.fixed", "still wrong");

    browser.press("Replay");
    browser.press("Review the rows");
    browser.sees(".why", "'still wrong'");
    browser.seesExactly(0, "tr.fixed");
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
      browser.press("Stop");
      browser.sees("#toasts", "stops");
    }
    browser.sees(STATUS, "suspended");
    browser.press("Resume");
    browser.seesExactly(1, taken("step.close.suspend"));
    browser.sees(STATUS, "suspended");
    browser.sees(".notice", "closing");
    browser.photograph("suspended");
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
    browser.sees("tbody .notice", "stpes");
    browser.photograph("overview");
    visit("runs/none");
    browser.sees("[role=alert]", "There is no run 'none'");
    visit("mappings/regions/errors?state=shut");
    browser.sees(".empty", "'shut' is not a state");
  }
}
