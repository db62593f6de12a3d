package io.sluice.workers.models;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gateways and boundary events of generated models, with real loads between them. */
@Slow
class GeneratedModelTest extends ModelCase {
  private static final RunOptions DRY_RUN = RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_RUN);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,2   | policy: load_and_warn  | success | 2 | 0
          1,77  | policy: load_and_warn  | warning | 1 | 1
          1,77  | policy: load_and_pass  | success | 1 | 1
          1,77  | policy: load_and_fail  | error   | 1 | 1
          1,77  | policy: fail_and_trace | error   | 0 | 1
          88,99 | max: 1                 | error   | 0 | 2
          """)
  void aLoadsStatusAndCountsSteerWhatFollows(
      String rows, String errors, String status, int inserted, int rejected) {
    project.write("a.csv", "n\n" + rows.replace(',', '\n') + "\n");
    project.mapping(
        "policies",
        """
        steps:
          - {name: 1st-load, source: {file: a.csv}, target: t, on_failure: continue, errors: {%s}}
          - name: note
            when: steps.`1st-load`.status = "%s" and steps.`1st-load`.inserted = %d and steps.`1st-load`.rejected = %d
            sql: insert into log values ('as counted')
        post:
          - {sql: insert into log values ('on_success')}
          - {sql: insert into log values ('on_warning'), when: on_warning}
          - {sql: insert into log values ('on_error'), when: on_error}
          - {sql: insert into log values ('always'), when: always}
        """
            .formatted(errors, status, inserted, rejected));

    assertThat(project.run("policies").status().label()).isEqualTo(status);
    assertThat(log()).containsExactly("as counted", "on_" + status, "always");
  }

  @ParameterizedTest
  @CsvSource({
    "on_success, select 1, success, success",
    "on_success, select * from absent, skipped, error",
    "on_error, select 1, skipped, success",
    "on_error, select * from absent, success, warning",
    "always, select 1, success, success",
    "always, select * from absent, success, warning"
  })
  void preGatesTheSteps(String runSteps, String sql, String step, String run) {
    project.mapping(
        "gated",
        """
        pre: {sql: %s, run_steps: %s}
        steps: [{name: s, sql: select 1}]
        post: {sql: insert into log values ('post'), when: on_%s}
        """
            .formatted(sql, runSteps, run));

    RunResult result = project.run("gated");

    assertThat(statuses(result)).isEqualTo(step);
    assertThat(result.status().label()).isEqualTo(run);
    assertThat(log()).containsExactly("post");
  }

  @Test
  void aFailedPostIsTheStatusThatTheNextOneSees() {
    project.mapping(
        "posts",
        """
        steps: [{name: s, sql: select 1}]
        post:
          - {sql: select * from absent}
          - {sql: insert into log values ('fine'), when: [on_success, on_warning]}
          - {sql: insert into log values ('alert'), when: on_error}
        """);

    assertThat(project.run("posts").status()).isEqualTo(Status.ERROR);
    assertThat(log()).containsExactly("alert");
  }

  @ParameterizedTest
  @CsvSource({
    ", success skipped success skipped success",
    "a, success skipped success skipped success",
    "b, skipped success success success success",
    "c, skipped skipped success skipped success",
    "d, skipped skipped skipped success success",
    "e, skipped skipped skipped skipped success"
  })
  void fromSkipsEarlierStepsAndOverrulesOnlyItsOwnCondition(String from, String expected) {
    project.mapping(
        "five",
        """
        steps:
          - {name: a, sql: select 1}
          - {name: b, sql: select 1, when: false}
          - {name: c, sql: select 1, when: steps.a.inserted = 0}
          - {name: d, sql: select 1, when: steps.b.status = "success"}
          - {name: e, sql: select 1}
        """);

    assertThat(statuses(project.run("five", RunOptions.DEFAULT.withFrom(from))))
        .isEqualTo(expected);
  }

  @Test
  void fromGoesOnAfterAFailureThatMayContinue() {
    project.mapping(
        "onwards",
        """
        steps:
          - {name: a, sql: select 1}
          - {name: b, sql: select * from absent, on_failure: continue}
          - {name: c, source: {file: absent.csv}, target: t}
          - {name: d, sql: select 1}
        """);

    assertThat(statuses(project.run("onwards", RunOptions.DEFAULT.withFrom("b"))))
        .isEqualTo("skipped error error skipped");
  }

  @Test
  void conditionsSeeTypedValuesAndFailOnNull() {
    project.mapping(
        "typed",
        """
        params:
          day: {type: date, default: 2024-02-29}
          at: {type: timestamptz, default: "2024-02-29 10:00:00+01"}
          rate: {type: "decimal(9,2)", default: 10.5}
          who: {default: '${x} "<&>"'}
        pre: {sql: "select max(n) as top, timestamp '2024-03-01 08:00:00' as Latest from t"}
        steps:
          - {name: dates, sql: select 1, when: params.day > date("2024-02-01") and pre.result.Latest > params.day}
          - {name: moment, sql: select 1, when: params.at = date and time("2024-02-29T09:00:00Z")}
          - {name: decimal, sql: select 1, when: params.rate > 9 // not as text}
          - {name: text, sql: select 1, when: 'params.who = "${x} \\"<&>\\""'}
          - {name: unknown, sql: select 1, when: pre.result.top > 0}
        """);

    assertThat(statuses(project.run("typed"))).isEqualTo("success success success success error");
    assertThat(statuses(project.run("typed", DRY_RUN))).doesNotContain("error");
  }

  @Test
  void preFailsIfItLacksAColumnThatAConditionReads() {
    project.mapping(
        "misspelt",
        "{pre: {sql: select 1 as total}, steps: [{name: s, sql: select 1, when: pre.result.totl > 0}]}");

    RunResult result = project.run("misspelt");

    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.run().message()).contains("pre.result.totl", "Did you mean 'total'?");
  }

  @Test
  void aSuspendedLoadIsTriedAgainButADryRunStops() {
    project.mapping(
        "waits",
        """
        pre: {sql: select * from absent, run_steps: on_error}
        steps:
          - {name: a, source: {query: select 1 as n}, target: t}
          - {name: b, source: {file: later.csv}, target: t, errors: {max: 0}, on_failure: suspend}
          - {name: c, sql: insert into log values ('c'), when: steps.b.inserted = 1}
        """);

    assertThat(statuses(project.run("waits", DRY_RUN))).isEqualTo("success error skipped");
    assertThat(project.run("waits").status()).isEqualTo(Status.SUSPENDED);
    project.write("later.csv", "n\ntwo\n");
    assertThat(project.resume("waits").status()).isEqualTo(Status.SUSPENDED);
    project.write("later.csv", "n\n2\n");
    RunResult resumed = project.resume("waits");

    assertThat(statuses(resumed)).isEqualTo("success success success");
    assertThat(resumed.status()).isEqualTo(Status.WARNING);
    assertThat(column("select kind from sluice.error_summary where mapping = 'waits'")).isEmpty();
    assertThat(column("select n from t order by n")).containsExactly("1", "2");
  }

  @Test
  void aReplayHasNoPrePostOrWhen() {
    project.write("a.csv", "n\n1\n77\n");
    project.mapping(
        "again",
        """
        pre: {sql: insert into log values ('pre')}
        steps:
          - {name: a, source: {file: a.csv}, target: t}
          - {name: b, sql: insert into log values ('b')}
          - {name: c, sql: insert into log values ('c'), when: false, on_replay: true}
        post: {sql: insert into log values ('post'), when: always}
        """);
    project.run("again");
    execute("create or replace table t (n int primary key)");
    execute("delete from log");

    RunResult replay = project.run("again", RunOptions.DEFAULT.withMode(RunRequest.Mode.REPLAY));

    assertThat(statuses(replay)).isEqualTo("success skipped success");
    assertThat(column("select n from t")).containsExactly("77");
    assertThat(log()).containsExactly("c");
  }

  @Test
  void aColumnAloneIsAConditionUnlessItIsNullOrText() {
    project.mapping(
        "bare",
        """
        pre: {sql: "select 2 as rows_found, 0 as none_found, true as go, null as unknown, 'Y' as word"}
        steps:
          - {name: a, sql: select 1, when: pre.result.rows_found}
          - {name: b, sql: select 1, when: pre.result.none_found}
          - {name: c, sql: select 1, when: pre.result.go}
          - {name: d, source: {query: select 1 as n}, target: t, when: pre.result.unknown, on_failure: continue}
          - {name: e, sql: select 1, when: pre.result.word}
        """);

    RunResult result = project.run("bare");

    assertThat(statuses(result)).isEqualTo("success skipped success error error");
    assertThat(result.step("d").message()).contains("'when' gave neither true nor false");
    assertThat(statuses(project.resume("bare"))).isEqualTo("success skipped success error error");
    assertThat(column("select n from t")).isEmpty();
  }

  @Test
  void aLoadSeesTheStepsThatWereSkippedBeforeIt() {
    project.mapping(
        "audited",
        """
        steps:
          - {name: a, sql: select 1, when: 1 = 2}
          - name: b
            source: {query: "select status as what from sluice.step_runs where run_id = :run_id and step_name = 'a'"}
            target: log
        """);

    project.run("audited");

    assertThat(log()).containsExactly("skipped");
  }

  @Test
  void aStepThatIsTriedAgainComputesItsFlowAgain() {
    project.mapping(
        "mended",
        """
        flow: {f: {file: mended.csv}}
        steps: {name: s, source: {flow: f}, target: t, errors: {max: 0}, on_failure: suspend}
        """);
    project.write("mended.csv", "n\n77\n");
    assertThat(project.run("mended").status()).isEqualTo(Status.SUSPENDED);
    project.write("mended.csv", "n\n7\n");

    assertThat(project.resume("mended").status()).isEqualTo(Status.SUCCESS);
    assertThat(column("select n from t")).containsExactly("7");
  }

  @Test
  void aMappingWhoseNameIsNoIdRuns() {
    project.mapping(
        "2024-q1",
        "steps: [{name: s, source: {query: select 1 as n}, target: t, strategy: append}]");

    assertThat(project.run("2024-q1").step("s").counts().of(Count.INSERTED)).isEqualTo(1);
  }

  private static String statuses(RunResult result) {
    return result.steps().stream()
        .map(step -> step.status().label())
        .collect(Collectors.joining(" "));
  }
}
