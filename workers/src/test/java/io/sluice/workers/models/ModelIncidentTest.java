package io.sluice.workers.models;

import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunResult;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.testing.TestProject;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** An incident that no job of Sluice has raised suspends its run all the same. */
@Timeout(90)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ModelIncidentTest {
  private final TestProject project = TestProject.endToEnd(TestDatabase.duckdb());

  @AfterAll
  void close() {
    project.close();
  }

  @Test
  void aMissingCalledProcessSuspendsTheRunUntilItIsThere() {
    String helper = TestProject.uniqueName();
    draw(
        "calls",
        Bpmn.createExecutableProcess("calls")
            .startEvent()
            .callActivity("help", call -> call.zeebeProcessId(helper))
            .callActivity("a", Template.sqlStep("calls", "a"))
            .endEvent()
            .done());

    RunResult stuck = project.run("calls");
    assertThat(stuck.status()).isEqualTo(Status.SUSPENDED);
    assertThat(stuck.run().message()).contains("'help'", helper);

    // Someone else's process, which keeps its id whatever the project's name is.
    project
        .client()
        .newDeployResourceCommand()
        .addProcessModel(Bpmn.createExecutableProcess(helper).startEvent().done(), "helper.bpmn")
        .execute();
    assertThat(project.resume("calls").status()).isEqualTo(Status.SUCCESS);
  }

  @Test
  void aFeelFailureSuspendsTheRunAgainAfterAResumeAndAbortEndsIt() {
    draw(
        "asks",
        Bpmn.createExecutableProcess("asks")
            .startEvent()
            .callActivity("a", Template.sqlStep("asks", "a"))
            .exclusiveGateway("enough")
            .conditionExpression("unknown > 0")
            .endEvent()
            .done());

    RunResult stuck = project.run("asks");
    assertThat(stuck.status()).isEqualTo(Status.SUSPENDED);
    assertThat(stuck.run().message()).contains("'enough'", "unknown > 0");
    assertThat(project.resume("asks").status()).isEqualTo(Status.SUSPENDED);

    long instanceKey = project.sluice().audit().unfinished("asks", "test").instanceKey();
    assertThat(project.sluice().abort("asks").status()).isEqualTo(Status.ABORTED);
    assertThat(new Gateway(project.client()).isGone(instanceKey)).isTrue();
  }

  private void draw(String mapping, BpmnModelInstance model) {
    project.mapping(mapping, "steps: {name: a, sql: select 1}");
    project.write("bpmn/" + mapping + ".bpmn", Bpmn.convertToString(model));
  }
}
