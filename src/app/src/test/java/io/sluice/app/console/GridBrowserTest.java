package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.openqa.selenium.Keys.ARROW_DOWN;
import static org.openqa.selenium.Keys.ARROW_RIGHT;
import static org.openqa.selenium.Keys.ARROW_UP;
import static org.openqa.selenium.Keys.CONTROL;
import static org.openqa.selenium.Keys.DELETE;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;
import static org.openqa.selenium.Keys.F2;
import static org.openqa.selenium.Keys.F8;
import static org.openqa.selenium.Keys.SHIFT;
import static org.openqa.selenium.Keys.TAB;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.Selection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Cookie;

/** Steady work in the error stack, with slow saves, colleagues and outages. */
@Slow
class GridBrowserTest extends BrowserFixture {
  private static final String THREE_ROWS = "id,qty,land\n1,one,DE\n2,two,FR\n3,three,NL\n";

  /** Loads the lines into a table and mapping of this name, and opens the rejected rows. */
  private void reject(String name, String lines) throws InterruptedException {
    shop.database.execute("create table %s (id int, qty int, land char(2))".formatted(name));
    shop.shell
        .write(name + ".csv", lines)
        .write(
            "mappings/" + name + ".yaml",
            "steps: [{name: rows, source: {file: %1$s.csv}, target: %1$s}]".formatted(name));
    shop.run(name);
    visit("mappings/" + name + "/errors");
    browser.sees("h1", name);
  }

  private List<String> stored(String mapping) {
    List<String> rows = new ArrayList<>();
    new ErrorReader(shop.project)
        .forEach(
            shop.project.folder().mapping(mapping),
            Selection.OPEN,
            0,
            100,
            row -> rows.add(String.join("|", row.values().values())));
    return rows;
  }

  private void colleagueSets(String mapping, long id, String qty) {
    new ErrorEditor(shop.project, shop.project.folder().mapping(mapping), "colleague")
        .fixEach(Map.of(id, Map.of("qty", qty)), false);
  }

  private void allIsSaved() {
    browser.sees("#progress", "All saved");
  }

  @Test
  void typingGoesOnWhileSavesAreSlowAndAReplayWaitsForThem() throws Exception {
    reject("slow", THREE_ROWS);
    CompletableFuture<Void> saves = proxy.delaySaves();
    browser.click(cell(1, "qty"));
    browser.keys("10");
    browser.click(cell(1, "land"));
    browser.keys("AT");
    browser.click(cell(1, "qty"));
    browser.keys("11", ENTER, "2");
    browser.sees("#progress", "Saving");
    saves.complete(null);
    allIsSaved();
    assertThat(stored("slow")).containsExactly("1|11|AT", "2|two|FR", "3|three|NL");

    saves = proxy.delaySaves();
    browser.keys("2", ARROW_DOWN, "33");
    browser.press("Replay");
    saves.complete(null);
    browser.sees(STATUS, "success");
    assertThat(shop.database.rows("select * from slow order by id"))
        .containsExactly("1|11|AT", "2|22|FR", "3|33|NL");

    visit("mappings/slow/errors?state=closed");
    browser.click(ROWS + " th button");
    browser.sees(".history li:last-child", "oaded by run");
  }

  @Test
  void aRefusedValueStaysInViewAndHoldsTheReplayUp() throws Exception {
    reject("shared", THREE_ROWS);
    colleagueSets("shared", 1, "55");
    browser.click(cell(1, "qty"));
    browser.keys("5");
    browser.press("Replay");
    browser.sees("#toasts", "Nothing was started");
    browser.click(cell(2, "qty"));
    browser.keys("2", ENTER);
    browser.seesExactly(1, cell(2, "qty") + ".changed");
    browser.sees("#refusals", "Row 1, qty: you typed 5, and it holds 55");
    browser.photograph("refused");

    visit("");
    browser.sees("h1", "Mappings");
    browser.press("Save mine over it");
    browser.seesExactly(0, "#refusals .notice");
    visit("mappings/shared/errors");
    allIsSaved();
    assertThat(stored("shared")).containsExactly("1|5|DE", "2|2|FR", "3|three|NL");
  }

  @Test
  void aValueOutlastsAnExpiredLoginAndADatabaseOutage() throws Exception {
    reject("late", THREE_ROWS);
    Cookie session = browser.cookie();
    assertThat(session.isSecure()).isTrue();
    new Api(shop.server.port())
        .with("Cookie", session.getName() + "=" + session.getValue())
        .post("/logout", "{}");
    browser.click(cell(1, "qty"));
    browser.keys("1", ENTER);
    browser.sees("#refusals", "Your login has expired");
    browser.press("Sign in again");
    signIn("darjeeling");
    browser.sees("#refused", "do not match");
    signIn("oolong");
    browser.seesExactly(3, ROWS);
    assertThat(browser.address()).isEqualTo(address("mappings/late/errors"));

    shop.line.goDown();
    browser.press("Save again");
    browser.sees("#refusals", "dw");
    browser.sees("#refusals", "Row 1, qty: you typed 1");
    browser.photograph("outage");
    visit("");
    browser.sees("#attention li", "other mappings\nCannot connect to 'dw'");
    browser.photograph("first-page-outage");
    shop.line.comeBack();
    // The pool takes a connection that was used in the last half second for sound.
    Thread.sleep(600);
    visit("mappings/late/errors");
    browser.seesExactly(3, ROWS);
    browser.press("Save again");
    allIsSaved();
    assertThat(stored("late")).startsWith("1|1|DE");
  }

  @Test
  void theKeysAndTheClipboardAreASpreadsheets() throws Exception {
    reject("keys", THREE_ROWS);
    browser.click(cell(1, "qty"));
    browser.keys("wrong", ESCAPE, F2, "!", TAB, DELETE, F8, "2", ARROW_UP);
    allIsSaved();
    assertThat(stored("keys")).containsExactly("1|one!|null", "2|2|FR", "3|three|NL");

    browser.copyElsewhere("7\t\"A\tB\"\r\n8\t\r\n");
    browser.chord(CONTROL, "v");
    allIsSaved();
    assertThat(stored("keys")).containsExactly("1|7|A\tB", "2|8|null", "3|three|NL");
    browser.photograph("pasted");
    browser.chord(CONTROL, "c");
    browser.keys(ARROW_DOWN, ARROW_DOWN);
    browser.chord(CONTROL, "v");
    browser.sees("#toasts", "2 cells would lie outside");
    browser.keys(ARROW_UP);
    browser.chord(CONTROL, "v");
    allIsSaved();
    assertThat(stored("keys")).containsExactly("1|7|A\tB", "2|7|A\tB", "3|8|null");

    browser.chord(CONTROL, "z");
    browser.chord(CONTROL, "z");
    browser.sees(cell(1, "qty"), "one!");
    browser.click(cell(2, "qty"));
    browser.chord(SHIFT, ARROW_DOWN, ARROW_RIGHT);
    browser.chord(CONTROL, "d");
    allIsSaved();
    assertThat(stored("keys")).containsExactly("1|one!|null", "2|2|FR", "3|2|FR");

    browser.keys("two", ENTER);
    allIsSaved();
    browser.seesExactly(0, "[data-row='2'].fixed, [data-row='2'] .changed");
  }

  @Test
  void bulkActionsSayHowManyRowsTheyChange() throws Exception {
    reject("bulk", THREE_ROWS + "4,4,DK,surplus\n");
    browser.click("[data-row='1'] input");
    browser.click("[data-row='2'] input");
    browser.click(cell(3, "qty"));
    browser.keys("3", ENTER);
    allIsSaved();
    browser.press("Discard…");
    browser.sees("dialog h2", "Discard 2 rows?");
    colleagueSets("bulk", 1, "1");
    browser.press("Discard 2 rows");
    browser.sees("dialog .error", "Row 1 has changed");
    browser.press("Discard 2 rows");
    browser.seesExactly(2, ROWS);
    browser.click("#toasts button");
    browser.seesExactly(4, ROWS);
    browser.click("thead input");
    browser.click("thead input");

    browser.press("Set in all…");
    browser.sees("dialog", "Also declare 1 malformed row whole");
    new ErrorEditor(shop.project, shop.project.folder().mapping("bulk"), "colleague")
        .discard(
            new Selection(Selection.OPEN_STATES, List.of(2L), null, null, null, null, Map.of()));
    browser.keys("9", ENTER);
    browser.sees("dialog h2", "Set a value in 3 rows");
    browser.photograph("bulk");
    browser.keys(ENTER);
    browser.sees("#toasts", "Fixed 3 rows");
    assertThat(stored("bulk")).containsExactly("1|9|DE", "3|9|NL", "4|9|DK");

    browser.press("Replay");
    browser.press("Review the rows");
    browser.seesExactly(1, ROWS);
    browser.press("Declare it whole…");
    browser.press("Declare it whole");
    browser.seesExactly(0, "dialog");
    browser.press("Replay");
    browser.sees(STATUS, "success");
    assertThat(shop.database.rows("select id from bulk order by id"))
        .containsExactly("1", "3", "4");
  }

  @Test
  void aWideRowShowsItsFaultOnAnyScreen() throws Exception {
    String name = "a_mapping_whose_name_is_much_too_long_for_a_narrow_screen";
    String notes =
        IntStream.range(0, 30).mapToObj("note_%d,"::formatted).collect(Collectors.joining());
    reject(name, notes + "id,qty,land\n" + (notes + "1,one,DE\n").repeat(40));
    assertThat(browser.isInView(cell(1, "qty"))).isTrue();
    browser.photograph("wide");
    browser.useDarkPhone(true);
    try {
      browser.photograph("narrow");
      assertThat(browser.scrollsSideways()).isFalse();
      browser.press("Dry run");
      browser.sees(STATUS, "would warn");
      browser.seesExactly(1, ".diagram");
      assertThat(browser.scrollsSideways()).isFalse();
      browser.photograph("narrow-run");
    } finally {
      browser.useDarkPhone(false);
    }
  }

  @Test
  void aHeldRowWaitsOnlyWhileItsCauseIsOpen() throws Exception {
    shop.shell.write("balances.csv", "account,euros\n7,-5\n7,10\n7,20\n");
    shop.run("balances");
    visit("mappings/balances/errors");
    browser.press("row 1");
    browser.sees("dialog", "holds back 2 later rows");
    browser.photograph("story");
    browser.keys(ESCAPE);
    browser.click("[data-row='1'] input");
    browser.press("Discard…");
    browser.press("Discard 1 row");
    browser.sees("[data-row='2'] .why", "Its turn comes at the next replay");
  }

  @Test
  void markupStaysTextAndAnImportIsShownBeforeItIsMade() throws Exception {
    String markup = "<img src=x onerror=alert(1)><b>bold</b>";
    reject("sheet", "id,qty,land\n1," + markup + ",DE\n");
    browser.click(ROWS + " th button");
    browser.sees("dialog", markup);
    browser.seesExactly(0, "main img, main b, dialog img, dialog b");
    browser.keys(ESCAPE);

    browser.press("Export .csv");
    Path file = browser.downloaded("sheet-errors.csv");
    List<String> lines = Files.readAllLines(file);
    Files.write(
        file,
        List.of(
            lines.get(0) + ",comment",
            lines.get(1).replace(",'" + markup + ",", ",1,") + ",asked"));
    browser.press("Import…");
    browser.type("[type=file]", file.toString());
    browser.sees(".preview", "qty: " + markup + " → 1");
    browser.sees(".preview", "no such column: comment");
    browser.photograph("import");
    assertThat(stored("sheet")).containsExactly("1|" + markup + "|DE");
    browser.press("Change 1 row");
    browser.sees(cell(1, "qty") + ".changed", "1");

    visit("mappings/sheet/errors?state=shut");
    browser.sees(".empty", "'shut' is not a state");
    browser.press("Export .csv");
    browser.sees("#toasts", "'shut' is not a state");
  }
}
