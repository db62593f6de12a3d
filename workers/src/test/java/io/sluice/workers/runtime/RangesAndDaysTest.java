package io.sluice.workers.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.ScheduleMark;
import io.sluice.workers.testing.Eventually;
import io.sluice.workers.testing.TestProject;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RangesAndDaysTest {
  private final TestProject project = TestProject.endToEnd(TestDatabase.duckdb());

  @AfterAll
  void close() {
    project.close();
  }

  @Test
  void aBackfillLeavesTheMarkAndNewerRowsAlone() {
    execute(
        "create table changes (id int, v text, day date); create table t (id int primary key, v text)");
    execute(
        "insert into changes values (1, 'a', '2024-01-01'), (2, 'old', '2024-01-15'), (3, 'a', '2024-02-01'), (2, 'new', '2024-03-01'), (4, 'a', null)");
    project.mapping(
        "updates",
        "steps: [{name: s, source: {table: changes}, target: t, strategy: incremental_update, duplicates: last, order_by: [day], watermark: {column: day}}]");
    assertThat(project.run("updates").json().steps().get(0).notes())
        .contains(
            new RunJson.StepNote(
                "watermark", "The watermark on day is at 2024-03-01", "2024-03-01"));
    execute(
        "update changes set v = 'mended' where v = 'a'; insert into changes values (5, 'a', '2024-04-01')");

    RunResult backfill = project.run("updates", range("2024-01-01", "2024-02-01"));

    assertThat(backfill.step("s").counts().of(Count.READ)).isEqualTo(1);
    assertThat(notes(backfill)).contains("1 row whose key has a newer row", "The watermark stays");
    assertThat(project.rows("select id, v from t order by id"))
        .containsExactly("1|mended", "2|new", "3|a", "4|a");
    project.run("updates", range("2024-03-15", null));
    assertThat(notes(project.run("updates"))).contains("moved from 2024-03-01 to 2024-04-01");
    refuses("updates", range("2024-02-01", "2024-02-01"), "must be above --since");
    refuses("updates", range("soon", null), "--since is 'soon'");
    refuses("updates", range("2024-02-01", null).withFull(true), "'full'");
  }

  @Test
  void aBackfillNeverDoublesTheRowsOfAKeylessAppend() {
    execute(
        "create table events as select * from (values (1), (2), (2), (3), (4)) e(n); create table copies (n int)");
    project.mapping(
        "appends",
        "steps: [{name: s, source: {table: events}, target: copies, watermark: {column: n}}]");
    refuses("appends", range("2", "4"), "no mark yet");
    project.run("appends");
    refuses("appends", range("2", "4"), "Delete those first");
    execute("delete from copies where n in (2, 3)");
    refuses("appends", range("2", "5"), "--until 4 at most");

    project.run("appends", range("2", "4"));
    project.run("appends");

    assertThat(project.rows("select n from copies order by n"))
        .containsExactly("1", "2", "2", "3", "4");
  }

  @Test
  void pathsTakeValuesThatStayPartOfOneName() {
    project.write("in/eu_2024-02-29.csv", "n\n1\n");
    project.mapping(
        "paths",
        """
        params: {day: {type: date, default: yesterday}, region: {default: eu}}
        flow: {rows: {file: "in/{:region}_{:day}.csv"}}
        steps:
          - {name: s, source: {file: "in/{:region}_{:day}.csv"}, target: {file: "out/{:region}.csv"}}
          - {name: again, source: {flow: rows}, target: {file: "out/again-{:region}.csv"}}
        """);

    assertThat(project.run("paths", RunOptions.DEFAULT.withParam("day", "2024-02-29")).status())
        .isEqualTo(Status.SUCCESS);
    assertThat(project.folder().resolve("out/eu.csv")).content().contains("1");
    assertThat(project.folder().resolve("out/again-eu.csv")).content().contains("1");
    assertThat(
            project
                .run("paths", RunOptions.DEFAULT.withParam("day", "2020-02-29"))
                .step("s")
                .message())
        .contains("No file matches in/eu_2020-02-29.csv");
    for (String value : List.of("*", "..", "../eu", "a\\b", "{eu,us}", "[e]u", "e?", "", "C:")) {
      refuses("paths", RunOptions.DEFAULT.withParam("region", value), "goes into a path");
    }
    refuses("paths", range("1", "2"), "no step of 'paths' has a 'watermark'");
    project.mapping("paths", "steps: [{name: s, source: {file: '{:dy}.csv'}, target: t}]");
    refuses("paths", RunOptions.DEFAULT, "{:dy} is not declared");
  }

  @Slow
  @Test
  void eachMissedDayOfAScheduleHasItsRunInOrder() {
    try (TestProject served = TestProject.endToEnd(TestDatabase.sqlite())) {
      ZoneId zone = ZoneId.of("Pacific/Kiritimati");
      LocalDate today = LocalDate.now(zone);
      served.database().execute("create table days (n integer primary key, day text)");
      served.mapping(
          "nightly",
          """
          params: {day: {type: date, default: yesterday}}
          triggers: {schedule: "0 0 * * *", timezone: Pacific/Kiritimati}
          steps: [{name: s, sql: "insert into days (day) values (:day)"}]
          """);
      served
          .project()
          .prepared("dw")
          .write(
              session ->
                  new ScheduleMark(session, "nightly")
                      .set("0 0 * * * " + zone, today.minusDays(3).atStartOfDay(zone).toInstant()));

      served.serve();

      Eventually.eventually(
          () ->
              assertThat(served.rows("select day from days order by n"))
                  .startsWith(
                      Stream.of(3, 2, 1)
                          .map(back -> today.minusDays(back).toString())
                          .toArray(String[]::new)));
    }
  }

  private static RunOptions range(String since, String until) {
    return RunOptions.DEFAULT.withRange(since, until);
  }

  private static String notes(RunResult result) {
    return result.notesOf("s").toString();
  }

  private void refuses(String mapping, RunOptions options, String words) {
    assertThatThrownBy(() -> project.run(mapping, options)).hasMessageContaining(words);
  }

  private void execute(String sql) {
    project.project().database("dw").write(session -> session.execute(sql));
  }
}
