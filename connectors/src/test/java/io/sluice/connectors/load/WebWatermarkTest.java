package io.sluice.connectors.load;

import static io.sluice.connectors.testing.WebServer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.load.Phase;
import io.sluice.core.sql.ParameterValue;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "steps: {name: s, source: {%s}, target: t}",
        "flow: {n: {%s}, m: {from: n, expression: {n: 0}}}\nsteps: {name: s, source: {flow: m}, target: t}"
      })
  void aRejectedRowHidesNoLaterOne(String mapping) {
    sql("drop table t");
    sql("create table t (id int check (id > 0))");
    sluice.define(mapping.formatted("connection: api, " + SINCE + "{column: n}"));
    String first = "{'id': 1, 'n': 1}, {'id': -1, 'n': 999}";
    api.otherwise(json("[" + first + "]"));
    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    api.otherwise(json("[" + first + ", {'id': 2, 'n': 2}]"));
    sluice.run();
    api.otherwise(json("[" + first + ", {'id': 2, 'n': 2}, {'id': 3, 'n': 3}]"));
    sluice.run();

    assertThat(asked()).containsExactly("/l", "/l?since=1", "/l?since=2");
    assertRows("select id from t order by id", "1", "2", "3");
    assertThat(sluice.errors()).hasSize(1);
  }

  @Test
  void aFilterThatMayLaterWantADroppedRowIsRefused() {
    api.otherwise(json("[{'id': 1}]"));
    sql("create table wanted (id int)");
    sluice.define(
        "steps: {name: s, source: {connection: api, get: /l, watermark: {column: id}}, filter: 'exists (select 1 from wanted)', target: t}");

    assertError(sluice.run(), "never asks again", "filter them in a step that reads it");
    assertThat(asked()).isEmpty();
  }

  @Test
  void aMarkBelongsToItsTargetAndToTheValuesOfSourceAndFilter() {
    api.otherwise(json("[{'id': 1, 'r': 'a'}, {'id': 2, 'r': 'b'}, {'id': 3, 'r': 'a'}]"));
    String mapping =
        "params: {r: {type: text}}\nsteps: {name: s, source: {connection: api, get: '%s', watermark: {column: id%s}}, %s}";
    String filtered = "filter: 'r = :r', target: t";
    sluice.define(mapping.formatted("/l", "", filtered));
    runWith("r", "a");
    assertError(runWith("r", "b"), "r=a", "r=b", "per: [r]");
    sluice.define(mapping.formatted("/l", ", per: [r]", filtered));
    List.of("b", "a", "b").forEach(value -> runWith("r", value));
    assertRows("select id from t order by id", "1", "2", "3");

    sluice.define(mapping.formatted("/l", ", per: []", filtered));
    assertError(runWith("r", "a"), "no longer keeps apart", "--full");
    sluice.define(mapping.formatted("/l", ", per: [typo]", filtered));
    assertThatThrownBy(() -> runWith("r", "a"))
        .hasMessageContaining("'typo', which is not declared");

    sql("create table u (id int)");
    sluice.define(mapping.formatted("/l", ", per: [r]", "target: u"));
    assertError(runWith("r", "a"), "the target, which was t,", "--full");

    sluice.define(mapping.formatted("/l?day=:r", "", "target: u"));
    sluice.run(
        new RunRequest(
            RunRequest.Mode.RUN, Map.of("r", new ParameterValue("text", "mon")), null, true, null));
    assertError(runWith("r", "tue"), "per: []");
    sluice.define(mapping.formatted("/l?day=:r", ", per: []", "target: u"));
    assertStep(runWith("r", "tue"), "success");
    assertRows("select id from u order by id", "1", "2", "3");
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
