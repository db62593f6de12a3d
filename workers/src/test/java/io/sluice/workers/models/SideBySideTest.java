package io.sluice.workers.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.review.Decision;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.testing.Eventually;
import io.sluice.workers.testing.Gate;
import io.sluice.workers.testing.TestProject;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class SideBySideTest extends ModelCase {
  @Test
  void aFailureSkipsOnlyItsFollowersAndAResumeRepeatsNothing() {
    execute("drop table if exists mended");
    project.mapping(
        "m",
        """
        steps:
          - {name: late, after: [fails, works], when: steps.works.status = "success", sql: insert into log values ('late')}
          - {name: fails, after: [], when: "true", sql: insert into log select 'fails' from mended}
          - {name: works, after: [], sql: insert into log values ('works')}
          - {name: never, after: [works], when: "false", sql: insert into log values ('never')}
          - {name: beside, after: [never], sql: insert into log values ('beside')}
          - {name: last, sql: insert into log values ('last')}
        post: [{sql: insert into log values ('alarm'), when: on_error}, {sql: insert into log values ('done')}]
        """);

    assertThat(steps(project.run("m")))
        .containsExactly(
            "fails error",
            "works success",
            "late skipped",
            "never skipped",
            "beside success",
            "last skipped");
    execute("create table mended as select 1 as n");
    assertThat(project.resume("m").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("works", "beside", "alarm", "fails", "late", "last", "done");

    execute("delete from log");
    project.run("m", RunOptions.DEFAULT.withFrom("never"));
    assertThat(log()).containsExactly("never", "beside", "last", "done");
  }

  @Test
  void loadsShareANodeTakeTurnsOnATargetAndAreUndone() {
    execute("create or replace table u (n int)");
    project.mapping(
        "loads",
        """
        undo: 1d
        flow: {rows: {query: select cast(range as int) as n from range(3)}}
        steps:
          - {name: first, after: [], source: {flow: rows}, target: u}
          - {name: other, after: [], source: {flow: rows}, target: t}
          - {name: second, after: [], source: {query: select 7 as n}, target: u, clear_target: true}
        """);

    RunResult dry = project.run("loads", RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_RUN));
    assertThat(dry.step("second").counts().of(Count.CLEARED)).isEqualTo(3);
    RunResult run = project.run("loads");
    assertThat(column("select n from t union all select n from u order by 1"))
        .containsExactly("0", "1", "2", "7");

    project.sluice().undo(run.run().id(), false);
    assertThat(column("select n from t union all select n from u")).isEmpty();
  }

  @Test
  void whatCannotBeOrderedIsRefused() {
    refuses("[{name: a, after: [b], sql: x}, {name: b, sql: x}]", "cycle: a after b after a");
    refuses("[{name: a, after: a, sql: x}]", "cycle: a after a");
    refuses("[{name: sales, sql: x}, {name: b, after: [sale], sql: x}]", "Did you mean 'sales'?");
    refuses(
        "[{name: a, sql: x}, {name: b, after: [], when: steps.a.read > 0, sql: x}]",
        "none beside it");
  }

  @Slow
  @Test
  void aSuspensionAndAReviewHoldUpOnlyTheirBranches() {
    project.mapping(
        "held",
        """
        steps:
          - {name: stuck, after: [], on_failure: suspend, source: {file: mended.csv}, target: log}
          - {name: reviewed, after: [], source: {query: select 10 as n}, target: t, errors: {review: true}}
          - {name: free, after: [], sql: select 1}
          - {name: then, after: [free], sql: insert into log values ('then')}
          - {name: last, sql: insert into log values ('last')}
        """);
    assertThat(steps(project.run("held", RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_RUN))))
        .contains("stuck error", "last skipped");

    RunResult suspended = project.run("held");
    assertThat(suspended.status()).isEqualTo(Status.SUSPENDED);
    assertThat(log()).containsExactly("then");
    project.write("mended.csv", "what\nstuck\n");
    assertThat(project.resume("held").status()).isEqualTo(Status.SUSPENDED);
    assertThat(log()).containsExactly("then", "stuck");

    project.await(
        project
            .sluice()
            .complete(
                project.sluice().reviews().one(suspended.run().id(), "reviewed"),
                Decision.DISCARD,
                "ann"));
    assertThat(log()).containsExactly("then", "stuck", "last");
  }

  @Slow
  @Test
  void aStopReachesEveryBranchAndCalledRunAndAnAbortEndsThem() throws SQLException {
    try (TestProject served = TestProject.endToEnd(TestDatabase.postgresql())) {
      served.database().execute("create table log (what text)");
      String waits = "sql: 'select " + Gate.PASS + "'";
      served.mapping(
          "child",
          "steps: [{name: a, %s}, {name: b, sql: insert into log values ('child')}]"
              .formatted(waits));
      served.mapping(
          "m",
          """
          steps:
            - {name: a, after: [], %1$s}
            - {name: a2, after: [a], sql: insert into log values ('a')}
            - {name: b, after: [], %1$s}
            - {name: b2, after: [b], sql: insert into log values ('b')}
            - {name: c, after: [], run: child}
          """
              .formatted(waits));
      RunSummary run;
      try (Gate gate = new Gate(served.database())) {
        run = served.sluice().start("m", RunOptions.DEFAULT);
        gate.awaitWaiting(3);
        served.sluice().stop("m");
        Eventually.eventually(
            () ->
                assertThat(served.rows("select mapping from sluice.run_log where stop_requested"))
                    .hasSize(2));
      }
      assertThat(served.await(run).status()).isEqualTo(Status.SUSPENDED);
      assertThat(served.rows("select what from log")).isEmpty();
      assertThat(served.resume("m").status()).isEqualTo(Status.SUCCESS);
      assertThat(served.rows("select what from log order by 1")).containsExactly("a", "b", "child");

      try (Gate gate = new Gate(served.database())) {
        served.sluice().start("m", RunOptions.DEFAULT);
        gate.awaitWaiting(3);
        served.sluice().abort("m");
        gate.awaitWaiting(0);
      }
      assertThat(served.rows("select status from sluice.run_log order by started_at"))
          .containsExactly("success", "success", "aborted", "aborted");
      assertThat(served.rows("select what from log")).hasSize(3);
    }
  }

  private void refuses(String steps, String words) {
    project.mapping("wrong", "steps: " + steps);
    assertThatThrownBy(() -> project.run("wrong")).hasMessageContainingAll("wrong.yaml:1", words);
  }
}
