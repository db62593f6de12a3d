package io.sluice.app.steward;

import static io.sluice.app.testing.SeededStacks.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.testing.OnEveryDatabase;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.Json;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;

@Slow
class TemporaryStorageTest extends StewardFixture {
  private static final LocalDateTime NOON = LocalDateTime.of(2024, 1, 1, 12, 0);

  private void insert(String table, Object... values) {
    String marks = String.join(", ", Collections.nCopies(values.length, "?"));
    stacks.write(
        session -> session.execute("insert into %s values (%s)".formatted(table, marks), values));
  }

  private void keep(String run, String status, String until, LocalDateTime expiry) {
    stacks.addRun(run, status);
    insert(stacks.work("kept_sets"), run, "m", "s", until, expiry, "all", "[]", "[]", NOON, "{}");
    keepRow(run, "extract", 1, row("qty", "02"));
  }

  private void keepRow(String run, String point, long position, Map<String, String> values) {
    insert(
        stacks.work("kept_rows")
            + " (run_id, step_name, kept_after, row_position, file_path, file_line, row_values)",
        run,
        "s",
        point,
        position,
        "a.csv",
        position + 1,
        Json.write(values));
  }

  private List<String> keptRuns() {
    return stacks.texts("select run_id from %s order by 1".formatted(stacks.work("kept_rows")));
  }

  @OnEveryDatabase
  void traceShowsARowAtEachPoint(String product) {
    open(product);
    keep("r", "success", "purge", null);
    keepRow("r", "extract", 2, row("qty", "x"));
    keepRow("r", "transform", 1, row("amount", "2"));
    keepRow("r", "filter", 1, row("qty", "02"));

    JsonNode rows = json("trace r s");

    assertThat(each(rows, "position")).containsExactly("1", "2");
    assertThat(rows.at("/0/after").toString())
        .isEqualTo(
            "{\"extract\":{\"qty\":\"02\"},\"filter\":{\"qty\":\"02\"},\"transform\":{\"amount\":\"2\"}}");
    assertThat(json("trace r s --where amount=2")).containsExactly(rows.get(0));
    assertThat(json("trace r s --limit 1")).containsExactly(rows.get(0));
    assertThat(json("trace r s --line 3")).containsExactly(rows.get(1));
    assertThat(text("trace r s --row 2")).isEqualTo("Row 2  a.csv:3\n    extract    qty=x\n");
    refused("trace r t", "step 't'", "keep");
    refused("trace nope s", "no run 'nope'");
  }

  @OnEveryDatabase
  void purgeRemovesOnlyWhatHasExpired(String product) {
    open(product);
    keep("busy", "suspended", "time", NOON);
    keep("failed", "error", "success", null);
    keep("future", "success", "time", LocalDateTime.now(ZoneOffset.UTC).plusDays(1));
    keep("past", "success", "time", NOON);
    keep("pinned", "success", "purge", null);

    json("purge");
    assertThat(keptRuns()).containsExactly("busy", "failed", "future", "pinned");

    insert(
        stacks.work("step_log") + " (run_id, mapping, step_name, status, ended_at)",
        "future",
        "m",
        "s",
        "success",
        NOON.plusHours(1));
    json("purge m");
    assertThat(keptRuns()).containsExactly("busy", "future", "pinned");

    json("purge pinned");
    json("purge --run future");
    refused("purge busy", "Run busy has not ended");
    assertThat(keptRuns()).containsExactly("busy");
  }

  @OnEveryDatabase
  void closedRowsGoOnlyWhenAskedForAndOpenRowsNever(String product) {
    open(product);
    for (long id = 1; id <= 3; id++) {
      stacks.reject("s", id, row("qty", "two"), "qty");
    }
    json("errors fix m 1 qty=2");
    json("errors discard m 2");
    stacks.change("s", "state = 'traced'", "id = 3");

    json("purge");
    json("purge m --closed 1d");
    assertThat(ids("--state all")).containsExactly("1", "2", "3");
    assertThat(json("purge run-1").get("traced_rows").intValue()).isEqualTo(1);
    assertThat(json("purge m --closed 0s").get("closed_rows").intValue()).isEqualTo(1);

    assertThat(ids("--state all")).containsExactly("1");
    assertThat(stacks.texts("select error_id from " + stacks.work("error_edits")))
        .containsExactly("1");
    refused("purge m --closed soon", "--closed", "'soon'");
  }

  @OnEveryDatabase
  void jobsOfLongEndedRunsArePurged(String product) {
    open(product);
    Map.of("old", NOON, "new", LocalDateTime.now(ZoneOffset.UTC))
        .forEach(
            (run, ended) -> {
              stacks.addRun(run, "success");
              stacks.write(
                  session ->
                      session.execute(
                          "update %s set ended_at = ? where run_id = ?"
                              .formatted(stacks.work("run_log")),
                          ended,
                          run));
              insert(
                  stacks.work("job_log")
                      + " (run_id, job_key, step_name, phase, attempt, under_way, started_at)",
                  run,
                  1,
                  "s",
                  "stage",
                  1,
                  false,
                  ended);
            });

    json("purge");

    assertThat(stacks.texts("select run_id from " + stacks.work("job_log"))).containsExactly("new");
  }
}
