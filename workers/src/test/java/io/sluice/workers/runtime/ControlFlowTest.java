package io.sluice.workers.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.Json;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.workers.testing.TestProject;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** SQL steps, pre, post and parameters, from the Java API through the engine to the database. */
@Timeout(60)
class ControlFlowTest {
  @Nested
  class OnPostgresql extends Cases {
    OnPostgresql() {
      super(TestDatabase.postgresql());
    }

    @Test
    void statementsThatNeedTheirOwnTransactionRunOutsideOne() {
      project
          .database()
          .execute(
              "create procedure batch() language plpgsql as $$ begin insert into log values ('a'); commit; insert into log values ('b'); end $$");
      project.mapping("m", "steps: [{name: a, sql: call batch()}, {name: b, sql: vacuum log}]");

      assertThat(project.run("m").status()).isEqualTo(Status.SUCCESS);
      assertThat(log()).containsExactly("a", "b");
    }

    @Test
    void whatAStepSetsDoesNotReachTheNext() {
      project.mapping(
          "m",
          """
          steps:
            - {name: a, sql: "create temp table log (what text); set search_path = nowhere"}
            - {name: hidden, sql: "select set_config('search_path', 'nowhere', false) into temp log"}
            - {name: b, sql: insert into log values ('kept')}
          """);

      assertThat(project.run("m").status()).isEqualTo(Status.SUCCESS);
      assertThat(log()).containsExactly("kept");
    }
  }

  @Nested
  class OnDuckDb extends Cases {
    OnDuckDb() {
      super(TestDatabase.duckdb());
    }

    @Test
    void fullForgetsTheWatermarkAndReuseReadsAnEarlierExtract() {
      execute("create table feed as select 1 as n");
      execute("create table copies (n int primary key)");
      project.mapping(
          "marked",
          """
          steps:
            - {name: s, source: {table: feed}, watermark: {column: n}, target: copies, strategy: incremental_update,
               keep: {after: [extract], until: purge}}
          """);
      String first = project.run("marked").run().id();
      RunOptions full = RunOptions.DEFAULT.withFull(true);

      execute("delete from copies");
      project.run("marked");
      assertThat(project.rows("select n from copies")).isEmpty();

      execute("update feed set n = 0");
      project.run("marked", full);
      assertThat(project.rows("select n from copies")).containsExactly("0");

      project.run("marked", full.withReuse(first));
      assertThat(project.rows("select n from copies order by n")).containsExactly("0", "1");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Cases {
    final TestProject project;

    Cases(TestDatabase database) {
      project = TestProject.endToEnd(database);
    }

    @BeforeEach
    void emptyLog() {
      execute("drop table if exists log");
      execute("create table log (what text)");
    }

    @AfterAll
    void close() {
      project.close();
    }

    @Test
    void stepsFollowConditionsAndReadTheAuditTrail() {
      project.mapping(
          "m",
          """
          params: {n: {type: integer, default: 2}, who: {type: text}}
          pre: {sql: "select cast(2.5 as decimal(4,1)) as Half, count(*) as n, true as yes, date '2024-02-29' as day from log"}
          steps:
            - {name: a, when: pre.result.half > params.n and pre.result.n = 0 and pre.result.yes, sql: "insert into log values (:who)"}
            - {name: b, when: params.n > 2, sql: insert into log values ('never')}
          post: {sql: "insert into log select step_name || ' ' || status from sluice.step_runs where run_id = :run_id"}
          """);

      RunResult result = project.run("m", RunOptions.DEFAULT.withParam("who", "O'Neil ${x}; --"));

      assertThat(result.status()).isEqualTo(Status.SUCCESS);
      assertThat(log()).containsExactly("O'Neil ${x}; --", "a success", "b skipped");
      assertThat(project.sluice().audit().jobs(result.run()))
          .extracting(JobRecord::phase)
          .containsExactly("pre", "sql", "post", "end");
    }

    @Test
    void aFailedStepLeavesNothingAndSkipsTheRest() {
      project.mapping(
          "m",
          """
          steps:
            - {name: a, sql: "insert into log values ('undone'); select * from absent"}
            - {name: b, sql: insert into log values ('never')}
          post: [{sql: insert into log values ('alert'), when: on_error}, {sql: insert into log values ('fine')}]
          """);

      RunResult result = project.run("m");

      assertThat(result.steps())
          .extracting(StepResult::name, StepResult::status)
          .containsExactly(tuple("a", Status.ERROR), tuple("b", Status.SKIPPED));
      assertThat(result.step("a").message()).contains("absent");
      assertThat(log()).containsExactly("alert");
      assertThat(Json.write(result))
          .startsWith(
              "{\"run\":\"%s\",\"mapping\":\"m\",\"status\":\"error\",\"steps\":[{\"name\":\"a\","
                  .formatted(result.run().id()))
          .endsWith(
              """
              {"name":"b","status":"skipped","message":null,"notes":[],"read":0,"recycled":0,"filtered":0,"inserted":0,\
              "updated":0,"unchanged":0,"deleted":0,"rejected":0,"held":0,"superseded":0,"cleared":0}]}""");
    }

    @Test
    void aFailedPreIsAnErrorOnlyIfItKeepsTheStepsFromRunning() {
      project.mapping("m", "{pre: {sql: select * from absent}, steps: [{name: a, sql: select 1}]}");
      RunResult gated = project.run("m");
      project.mapping(
          "m",
          "{pre: {sql: select * from absent, run_steps: always}, steps: [{name: a, sql: select 1}]}");
      RunResult anyway = project.run("m");
      project.mapping(
          "m", "{post: {sql: select * from absent}, steps: [{name: a, sql: select 1}]}");
      RunResult after = project.run("m");

      assertThat(List.of(gated, anyway, after))
          .extracting(RunResult::status, result -> result.step("a").status())
          .containsExactly(
              tuple(Status.ERROR, Status.SKIPPED),
              tuple(Status.WARNING, Status.SUCCESS),
              tuple(Status.ERROR, Status.SUCCESS));
      assertThat(gated.run().message()).contains("mappings/m.yaml:1", "pre failed", "absent");
      assertThat(project.sluice().audit().runs("m", 1, 2))
          .containsExactly(anyway.run(), gated.run());
    }

    @Test
    void aScriptMayCommitAndRollBackByItself() {
      project.mapping(
          "m",
          """
          steps:
            - name: a
              on_failure: continue
              sql: |
                insert into log values ('one;'); commit;
                insert into log values ('undone'); rollback;
                begin; insert into log values ('undone too'); select * from absent; commit;
            - {name: b, sql: "begin; insert into log values ('two')"}
          """);

      assertThat(project.run("m").steps())
          .extracting(StepResult::status)
          .containsExactly(Status.ERROR, Status.SUCCESS);
      assertThat(log()).containsExactly("one;", "two");
    }

    @Test
    void modesAndFromChooseTheSteps() {
      project.mapping(
          "m",
          """
          pre: {sql: insert into log values ('pre')}
          steps:
            - {name: a, sql: insert into log values ('a'), on_replay: true}
            - {name: b, when: 1 = 2, sql: insert into log values ('b')}
          """);

      project.run("m", RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_RUN));
      project.run("m", RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_REPLAY));
      assertThat(log()).isEmpty();
      project.run("m", RunOptions.DEFAULT.withMode(RunRequest.Mode.REPLAY));
      assertThat(log()).containsExactly("a");
      project.run("m", RunOptions.DEFAULT.withFrom("b"));
      assertThat(log()).containsExactly("a", "b", "pre");
    }

    @Test
    void aSuspendedRunKeepsItsMappingAndBlocksTheNext() {
      project.mapping(
          "m",
          """
          steps:
            - {name: a, sql: insert into log values ('a')}
            - {name: b, sql: insert into log select what from later, on_failure: suspend}
          """);
      RunResult suspended = project.run("m");
      project.mapping("m", "steps: [{name: other, sql: insert into log values ('edited')}]");

      assertThat(suspended.status()).isEqualTo(Status.SUSPENDED);
      assertThat(suspended.run().message())
          .contains("Step 'b' failed", "later", "resume")
          .doesNotContain("\n");
      assertThatThrownBy(() -> project.run("m"))
          .isInstanceOf(UnfinishedRunException.class)
          .hasMessageContainingAll("is suspended", "resume", "abort");
      assertThat(project.resume("m").status()).isEqualTo(Status.SUSPENDED);
      execute("create table later as select 'b' as what");
      assertThat(project.resume(suspended.run().id()).status()).isEqualTo(Status.SUCCESS);
      assertThat(log()).containsExactly("a", "b");
      assertThatThrownBy(() -> project.resume("m"))
          .hasMessageContainingAll("Nothing to resume", "success");
    }

    @Test
    void wrongParametersStartNothing() {
      project.mapping(
          "typed", "{params: {day: {type: date}}, steps: [{name: a, sql: 'select :day'}]}");
      project.mapping("undeclared", "steps: [{name: a, sql: 'select :day'}]");

      assertThatThrownBy(() -> project.run("typed")).hasMessageContaining("--param day=");
      assertThatThrownBy(() -> project.run("typed", RunOptions.DEFAULT.withParam("dya", "1")))
          .hasMessageContainingAll("'dya'", "'day'");
      assertThatThrownBy(
              () -> project.run("typed", RunOptions.DEFAULT.withParam("day", "2024-02-30")))
          .hasMessageContainingAll("'day'", "2024-02-30");
      assertThatThrownBy(() -> project.run("undeclared"))
          .hasMessageContainingAll("mappings/undeclared.yaml:1", ":day");
      assertThat(project.sluice().audit().runs("typed", 0, 10)).isEmpty();
    }

    void execute(String sql) {
      project.project().database("dw").write(session -> session.execute(sql));
    }

    List<String> log() {
      return project
          .project()
          .database("dw")
          .read(session -> session.list("select what from log", row -> row.getString(1)))
          .stream()
          .sorted()
          .toList();
    }
  }
}
