package io.sluice.workers.models;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.testing.Gate;
import io.sluice.workers.testing.TestProject;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** Drawn models that do several things at once, run by one-off commands. */
@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BranchesAndCallsTest {
  private final TestProject project = TestProject.endToEnd(TestDatabase.postgresql());

  @BeforeEach
  void reset() {
    project.database().execute("drop table if exists log, later; create table log (what text)");
  }

  @AfterAll
  void close() {
    project.close();
  }

  @Test
  void parallelStepsDoNotClashInTheAuditTrail() throws SQLException {
    project.mapping(
        "both",
        "steps: [{name: a, sql: select %1$s}, {name: b, sql: select %1$s}]".formatted(Gate.PASS));
    draw(
        "both",
        Bpmn.createExecutableProcess("both")
            .startEvent()
            .parallelGateway("fork")
            .callActivity("a", Template.sqlStep("both", "a"))
            .endEvent()
            .moveToNode("fork")
            .callActivity("b", Template.sqlStep("both", "b"))
            .endEvent()
            .done());
    RunSummary run;
    try (Gate gate = new Gate(project.database())) {
      run = project.sluice().start("both", RunOptions.DEFAULT);
      gate.awaitWaiting(2);
    }

    assertThat(project.await(run).steps())
        .extracting(StepResult::status)
        .containsOnly(Status.SUCCESS);
  }

  @Test
  void aCalledRunSuspendsItsCallerAndIsResumedWithIt() {
    project.mapping("outer", "steps: {name: a, sql: select 1}");
    project.mapping(
        "inner",
        "steps: {name: a, sql: insert into log select what from later, on_failure: suspend}");
    draw(
        "outer",
        Bpmn.createExecutableProcess("outer")
            .startEvent()
            .callActivity(
                "run", Template.runMapping(Map.of("Mapping", "inner", "Run id", "innerRun")))
            .callActivity("a", Template.sqlStep("outer", "a"))
            .endEvent()
            .done());

    RunResult stuck = project.run("outer");
    assertThat(stuck.status()).isEqualTo(Status.SUSPENDED);
    assertThat(stuck.run().message()).contains("inner", "Step 'a' failed");
    project.endProcess();
    project.database().execute("create table later as select 'once' as what");

    assertThat(project.resume("outer").status()).isEqualTo(Status.SUCCESS);
    assertThat(project.rows("select what from log")).containsExactly("once");
    eventually(() -> assertThat(project.rows("select run_id from sluice.open_runs")).isEmpty());
  }

  private void draw(String file, BpmnModelInstance model) {
    project.write("bpmn/" + file + ".bpmn", Bpmn.convertToString(model));
  }
}
