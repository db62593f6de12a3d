package io.sluice.app.steward;

import static io.sluice.app.testing.SeededStacks.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.testing.OnEveryDatabase;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.step.StepState;
import io.sluice.core.target.CommittedChunks;
import java.util.List;
import org.junit.jupiter.api.Test;

class ErrorCommandsTest extends StewardFixture {
  private void seed(String product) {
    open(product);
    stacks.reject("s", 1, row("Order No", "1", "qty", "two", "note", null), "qty");
    stacks.reject("t", 2, row("code", "Köln\\\"1\"?", "note", "two"), "code", "note");
    stacks.reject("s", 3, row("Order No", "3", "qty", "Two", "note", ""), "qty");
    stacks.reject("s", 4, row("Order No", "4", "qty", "two", "note", "x"), "qty", "note");
  }

  @OnEveryDatabase
  void readingMakesNoWorkSchema(String product) {
    open(product);

    assertThat(json("errors list m")).isEmpty();
    assertThat(text("errors summary m")).isEqualTo("No open rows.\n");
    assertThat(text("purge")).isEqualTo("Nothing to purge.\n");
    refused("errors fix m 7 qty=1", "no error row 7");
    assertThat(WorkSchema.exists(stacks.project().database("dw"))).isFalse();
  }

  @OnEveryDatabase
  void listsRowsOfAllStepsInOrderAndFiltersExactly(String product) {
    seed(product);

    JsonNode first = json("errors list m").get(0);
    assertThat(first.get("id").textValue()).isEqualTo("1");
    assertThat(first.get("line").intValue()).isEqualTo(1);
    assertThat(first.get("row").toString())
        .isEqualTo("{\"Order No\":\"1\",\"qty\":\"two\",\"note\":null}");
    assertThat(first.at("/reasons/0/message").asText()).isEqualTo("bad qty");
    assertThat(ids("")).containsExactly("1", "2", "3", "4");
    assertThat(ids("--limit 2 --after 1")).containsExactly("2", "3");
    assertThat(ids("--step t")).containsExactly("2");
    assertThat(ids("--check note")).containsExactly("2", "4");
    assertThat(ids("--check type")).isEmpty();
    assertThat(ids("--kind lookup")).isEmpty();
    assertThat(ids("--where qty=two")).containsExactly("1", "4");
    assertThat(ids("--where qty=two --where order_no=4")).containsExactly("4");
    assertThat(ids("--where note=")).containsExactly("1", "3");
    assertThat(ids("--where code=Köln\\\"1\"?")).containsExactly("2");
    assertThat(text("errors list m --limit 1")).contains("qty=two  note=null", "--after 1");
    assertThat(json("errors summary m").at("/steps/0/reasons").toString())
        .isEqualTo(
            "[{\"kind\":\"type\",\"check\":\"qty\",\"rows\":3,\"example\":\"bad qty\"},"
                + "{\"kind\":\"type\",\"check\":\"note\",\"rows\":1,\"example\":\"bad note\"}]");
  }

  @OnEveryDatabase
  void aFixKeepsWhatArrivedAndRecordsWhoChangedWhat(String product) {
    seed(product);
    stacks.change("s", "malformed = 'too many fields'", "id = 1");

    json("errors fix m 1 QTY=a=b --empty note");
    json("errors fix m 1 qty=2 order_no=");

    assertThat(values(1)).isEqualTo(row("Order No", null, "qty", "2", "note", ""));
    JsonNode story = json("errors show m 1");
    assertThat(story.get("revision").intValue()).isEqualTo(3);
    assertThat(story.get("state").asText()).isEqualTo("rejected");
    assertThat(each(story.get("edits"), "by")).containsExactly("tester", "tester");
    assertThat(story.at("/edits/0/changes").toString())
        .isEqualTo(
            "[{\"column\":\"qty\",\"from\":\"two\",\"to\":\"a=b\"},{\"column\":\"note\",\"from\":null,\"to\":\"\"}]");
    assertThat(
            stacks.texts(
                "select arrived_values from %s where malformed is null and fixed_at is not null and fingerprint = 'print'"
                    .formatted(stacks.stack("s"))))
        .containsExactly("{\"Order No\":\"1\",\"qty\":\"two\",\"note\":null}");
    assertThat(
            stacks.texts(
                "select step_name from %s where has_fixes".formatted(stacks.work("error_stacks"))))
        .containsExactly("s");
  }

  @OnEveryDatabase
  void findsRowsWhoseIdsLieFarApart(String product) {
    open(product);
    for (long id :
        List.of(1L, 900L, 9_000L, 90_000L, 90_001L, 90_002L, 90_003L, 9_000_000L, 9_000_001L)) {
      stacks.reject("s", id, row("qty", id < 10_000 || id == 90_001 ? "one" : "two"), "qty");
    }

    assertThat(ids("--where qty=two"))
        .containsExactly("90000", "90002", "90003", "9000000", "9000001");
    assertThat(ids("--where qty=two --limit 2")).containsExactly("90000", "90002");
  }

  @OnEveryDatabase
  void editsInBulkAcrossBatches(String product) {
    open(product);
    stacks.rejectMany(4_500);

    assertThat(ids("--where id=4321 --limit 1")).containsExactly("4321");
    assertThat(json("errors discard m --check rare").get("discarded").intValue()).isEqualTo(1);
    assertThat(json("errors fix m --where qty=two qty=2").get("fixed").intValue()).isEqualTo(4_499);

    assertThat(ids("--where qty=2")).hasSize(4_499).doesNotHaveDuplicates();
    assertThat(ids("--state closed --where qty=two")).containsExactly("500");
    assertThat(json("errors fix m --all qty=2").get("unchanged").intValue()).isEqualTo(4_499);
  }

  @OnEveryDatabase
  void aRunThatHasCommittedPartOfAStepIsNamedAndOtherStacksStayFree(String product) {
    seed(product);
    stacks.addRun("run-2", "running");
    stacks.write(session -> Leases.take(session, Leases.ofErrorStack("m", "s"), "run-2", 1));
    stacks.write(
        session ->
            new StepState("run-2", 1)
                .put(session, CommittedChunks.PART, new CommittedChunks(Counts.NONE, 2L, true)));

    refused("errors fix m 1 qty=2", "run-2", "'s'");
    refused("errors discard m --check code", "run-2");
    json("errors discard m 2");

    assertThat(ids("")).containsExactly("1", "3", "4");
  }

  @OnEveryDatabase
  void showsWhatARowHoldsBack(String product) {
    seed(product);
    stacks.change("s", "line_key = 'k'", "true");
    stacks.change("s", "state = 'held', reasons = '[]', checks = '[]'", "id > 1");

    assertThat(text("errors show m 1")).contains("Holds back 2 rows, starting with 3");
    assertThat(text("errors show m 4")).contains("Waits for row 1").doesNotContain("Holds back");
    assertThat(json("errors summary m").at("/steps/0/held").intValue()).isEqualTo(2);
  }

  @Test
  void aColumnThatTheSourceHasGainedCanBeSet() {
    seed("postgresql");
    stacks.write(
        session ->
            session.execute("create table a (qty int, colour text); create table b (code text)"));
    stacks.shell().write("a.csv", "qty,Colour\n").write("b.csv", "code\n");

    json("errors fix m 1 colour=red");

    assertThat(values(1)).containsEntry("Colour", "red").containsEntry("qty", "two");
    refused("errors fix m 2 colour=red", "Row 2", "'colour'");
  }

  @Test
  void badInputIsRefusedByNameAndChangesNothing() {
    seed("postgresql");
    json("errors discard m 3");
    stacks.change("s", "state = 'traced'", "id = 4");

    refused("errors fix m 1 99 qty=2", "no error row 99");
    refused("errors fix m 1 qyt=2", "'qyt'", "Did you mean 'qty'?");
    refused("errors fix m 1 2 qty=2", "Row 2", "'qty'");
    refused("errors fix m 1 3 qty=2", "Row 3", "discarded");
    refused("errors discard m 1 4", "Row 4", "traced");
    refused("errors fix m 1 qty=2 QTY=3", "'QTY' is given twice");
    refused("errors fix m 1 qty=\0", "cannot be stored");
    refused("errors fix m 1", "Say what to change");
    refused("errors fix m qty=2", "Say which rows");
    refused("errors discard m", "Say which rows");
    refused("errors discard m one", "'one' is not the id");
    refused("errors discard m --state closed", "Only open rows");
    refused("errors discard m --where qyt=two", "'qyt'");
    refused("errors discard m --step u", "no step 'u'");
    refused("errors list m --run nope", "no run 'nope'");
    refused("errors list m --limit 0", "--limit");
    assertThat(ids("")).containsExactly("1", "2");
    assertThat(ids("--run run-1")).containsExactly("1", "2", "4");
  }
}
