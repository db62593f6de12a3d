package io.sluice.connectors.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.load.LoadFixture;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flows as the source of whole load steps. */
class FlowLoadTest {
  private TestDatabase database;
  private LoadFixture loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    database = TestDatabase.postgresql();
    loads = new LoadFixture(database, folder);
    database.execute(
        "create table t (id int primary key, n int check (n < 10)); create table u (like t)");
  }

  @AfterEach
  void stop() {
    if (database != null) {
      loads.close();
      database.close();
    }
  }

  @Test
  void stepsShareOneComputationOfANode() {
    database.execute("create sequence calls");
    loads.csv("id", "1", "2");
    loads.define(
        """
        flow:
          a: {file: a.csv}
          counted: {from: a, procedure: {n: "nextval('calls')"}, deterministic: false, stage: true}
        steps:
          - {name: t, source: {flow: counted}, target: t, recovery: {strategy: resume, commit_every: 1}}
          - {name: u, source: {flow: counted}, target: u}
        """);
    loads.run();
    assertThat(database.rows("select * from t union all select * from u order by id"))
        .containsExactly("1|1", "1|1", "2|2", "2|2");
    assertThat(database.rows("select last_value from calls")).containsExactly("2");
  }

  @Test
  void rowsWaitInLineInTheOrderThatASqlNodeKeeps() {
    loads.csv("code,n", "1,5", "1,2", "1,77", "1,3");
    loads.define(
        """
        flow:
          a: {file: a.csv}
          q: {from: a, sql: "select code, cast(code as int) + 100 as id, n from input"}
        steps: {name: s, source: {flow: q}, target: t, strategy: incremental_update, errors: {semantic_key: [code]}}
        """);
    loads.run();
    assertThat(database.rows("select * from t")).containsExactly("101|2");
    loads.fix("n=77", "n=7");
    loads.replay();
    assertThat(database.rows("select * from t")).containsExactly("101|3");
  }

  @Test
  void aFileCountsAsLoadedOnlyOnceItsStepHasCommitted() {
    String mapping =
        """
        flow:
          files: {file: in/*.csv, once: true}
          sorted: {from: files, sort: id}
        steps: {name: s, source: {flow: sorted}, target: t, errors: {max: %d}}
        """;
    loads.write("in/mon.csv", "id,n\n1,1\n9,77\n");
    loads.define(mapping.formatted(0));
    assertThat(loads.run().status()).isEqualTo(Status.ERROR);
    loads.define(mapping.formatted(1));
    assertThat(loads.run().status()).isEqualTo(Status.WARNING);
    assertThat(loads.run().status()).isEqualTo(Status.SKIPPED);
    loads.write("in/tue.csv", "id,n\n2,2\n");
    assertThat(loads.run().status()).isEqualTo(Status.SUCCESS);
    assertThat(database.rows("select id from t order by id")).containsExactly("1", "2");
  }

  @Test
  void aSpellingThatNoColumnWouldUseIsRefused() {
    loads.csv("id,day", "1,03/04/2024");
    loads.define(
        "flow: {a: {file: a.csv, date_format: dd/MM/yyyy}}\nsteps: {name: s, source: {flow: a}, target: t}");

    assertThatThrownBy(loads::run).hasMessageContainingAll("date_format", "'types'");
  }

  @Test
  void aStopBetweenNodesFailsAStepThatAsksForThat() {
    loads.csv("id", "1");
    loads.define(
        """
        flow:
          a: {file: a.csv}
          b: {from: a, procedure: {n: "stop()"}}
        steps: {name: s, source: {flow: b}, target: t, recovery: {strategy: fail}}
        """);
    database.execute(
        "create function stop() returns int language plpgsql as 'begin update sluice.run_log set stop_requested = true; return 1; end'");

    assertThat(loads.run().message()).contains("interrupted by a stop");
  }

  @Test
  void aFailingNodeLeavesTheTargetAlone() {
    database.execute("insert into t values (5, 5)");
    loads.csv("id", "1", "0");
    loads.define(
        """
        flow:
          a: {file: a.csv, types: {id: integer}}
          share: {from: a, aggregate: {id: min(id), n: sum(1 / id)}}
        steps: {name: s, source: {flow: share}, target: t, clear_target: true}
        """);
    StepResult result = loads.run();
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).contains("Node 'share'", "division by zero");
    assertThat(database.rows("select * from t")).containsExactly("5|5");
  }
}
