package io.sluice.connectors.load;

import static io.sluice.connectors.testing.WebServer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.load.Phase;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebWatermarkTest extends WebCase {
  private static final String SINCE = "get: /l, params: {since: ':watermark'}, watermark: ";

  @BeforeEach
  void table() {
    sql("create table t (id int)");
  }

  @Test
  void eachRowLoadsOnceThroughDryRunsAndStops() {
    String first =
        "{'id': 1, 'at': '2024-01-01T08:00:00Z'}, {'id': 2, 'at': '2024-01-01T12:00:00.5+01:00'},"
            + " {'id': 'x', 'at': '2024-01-01T11:00:00Z'}, {'id': 3, 'at': '2999-01-01T00:00:00Z'}, {'id': 4}";
    api.otherwise(json("[" + first + "]"));
    sluice.step("source: {connection: api, %s{column: at}}, target: t".formatted(SINCE));
    assertStep(sluice.dryRun(), "warning read=5 inserted=4 rejected=1");
    sluice.before(Phase.CHECK, sluice::requestStop);
    assertThatThrownBy(sluice::run).isInstanceOf(JobDeclinedException.class);
    sluice.abort();
    assertStep(sluice.run(), "warning read=5 inserted=4 rejected=1");
    assertThat(asked()).containsExactly("/l", "/l", "/l");

    // One row has come late, and another is the twin of a loaded one.
    api.otherwise(json("[" + first + ", {'id': 5, 'at': '2024-01-01T10:30:00Z'}, {'id': 4}]"));
    assertStep(sluice.run(), "success read=2 inserted=2");
    assertStep(sluice.run(), "success");
    assertThat(asked()).containsOnly("/l?since=2024-01-01T10%3A00%3A00Z");
    assertRows("select id from t order by id", "1", "2", "3", "4", "4", "5");
    assertErrors("x,2024-01-01T11:00:00Z type");
  }

  @Test
  void theServiceIsAskedInItsOwnSpelling() {
    Map<String, String> askedAfter =
        Map.of(
            "17", "17",
            "'2024-03-01'", "2024-02-29",
            "'2024-03-01 00:30:00'", "2024-02-29%2023%3A30%3A00");
    askedAfter.forEach(
        (value, since) -> {
          api.otherwise(json("[{'id': 1, 'at': " + value + "}]"));
          sluice.define(
              "steps: {name: s%s, was: [], source: {connection: api, %s{column: at}}, target: t}"
                  .formatted(value.length(), SINCE));
          assertStep(sluice.run(), "success read=1 inserted=1");
          assertStep(sluice.run(), "success");
          assertThat(asked()).containsExactly("/l", "/l?since=" + since);
        });
  }

  @Test
  void whatCannotWorkIsRefused() {
    api.otherwise(json("[{'id': 1}]"));
    assertError(get(SINCE + "{column: changed}"), "'changed'");
    assertThatThrownBy(() -> get("get: '/l?since=:watermark', watermark: {column: id}"))
        .hasMessageContaining("needs 'start'");
    sluice.step(
        "source: {connection: api, %s{column: id}}, target: t, clear_target: true"
            .formatted(SINCE));
    assertThatThrownBy(sluice::run).hasMessageContaining("clear_target");
  }

  @Test
  @Slow
  void tooManyRowsAtTheMarkNeedNoLookback() {
    api.otherwise(
        json(
            IntStream.rangeClosed(0, 50_000)
                .mapToObj("{'id': %s, 'v': 7}"::formatted)
                .collect(Collectors.joining(",", "[", "]"))));
    assertError(get(SINCE + "{column: v}"), "More than 50,000 rows", "lookback: none");
    assertStep(get(SINCE + "{column: v, lookback: none}"), "success read=50001 inserted=50001");
    assertStep(sluice.run(), "success");
  }
}
