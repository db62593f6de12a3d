package io.sluice.engine.contract;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ActivatedJob;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import java.time.Duration;
import java.util.Map;

class FlowContractTest extends Contract {
  private BpmnModelInstance choice(String condition) {
    return process("p")
        .startEvent()
        .serviceTask("before", job("before"))
        .exclusiveGateway("choice")
        .conditionExpression(condition)
        .serviceTask("yes", job("yes"))
        .moveToLastExclusiveGateway()
        .defaultFlow()
        .serviceTask("no", job("no"))
        .done();
  }

  @OnBothTransports
  void aComparisonWithAMissingVariableIsAnIncidentAndTheJobBeforeStaysDone() {
    deploy(choice("n > 0"));
    start("p", Map.of());
    ActivatedJob before = take("before");

    complete(before, Map.of());

    assertRefused(NOT_FOUND, () -> complete(before, Map.of()));
    assertNoJob("yes");
    assertNoJob("no");
  }

  @OnBothTransports
  void equalityWithAMissingVariableIsFalse() {
    deploy(choice("n = 0"));
    start("p", Map.of());

    complete(take("before"), Map.of());

    assertThat(take("no").getElementId()).isEqualTo("no");
  }

  @OnBothTransports
  void aLoopRunsUntilItsConditionFails() {
    deploy(
        process("p")
            .startEvent()
            .serviceTask("chunk", job("chunk"))
            .exclusiveGateway("more")
            .defaultFlow()
            .serviceTask("done", job("done"))
            .moveToLastExclusiveGateway()
            .conditionExpression("left > 0")
            .connectTo("chunk")
            .done());
    start("p", Map.of());

    for (int left = 2; left >= 0; left--) {
      complete(take("chunk"), Map.of("left", left));
    }

    assertThat(take("done").getVariablesAsMap()).isEqualTo(Map.of("left", 0));
    assertNoJob("chunk");
  }

  @OnBothTransports
  void aParallelJoinWaitsForEveryBranch() {
    deploy(
        process("p")
            .startEvent()
            .parallelGateway("fork")
            .serviceTask("a", job("a"))
            .parallelGateway("join")
            .serviceTask("after", job("after"))
            .moveToNode("fork")
            .serviceTask("b", job("b"))
            .connectTo("join")
            .moveToNode("fork")
            .manualTask("c")
            .connectTo("join")
            .done());
    start("p", Map.of("root", 0));
    ActivatedJob b = take("b");

    complete(take("a"), Map.of("a", 1));
    assertNoJob("after");
    complete(b, Map.of("b", 2));

    assertThat(take("after").getVariablesAsMap()).isEqualTo(Map.of("root", 0, "a", 1, "b", 2));
  }

  @OnBothTransports
  void aTerminateEventEndsOnlyItsOwnScope() {
    deploy(
        process("p")
            .startEvent()
            .subProcess(
                "sub",
                sub -> sub.zeebeInputExpression("1", "local").zeebeOutputExpression("local", "out"))
            .embeddedSubProcess()
            .startEvent()
            .parallelGateway("fork")
            .serviceTask("slow", job("slow"))
            .moveToNode("fork")
            .serviceTask("quick", job("quick"))
            .endEvent("stop", end -> end.terminate())
            .subProcessDone()
            .serviceTask("after", job("after"))
            .done());
    start("p", Map.of());
    ActivatedJob slow = take("slow");

    complete(take("quick"), Map.of());

    assertThat(take("after").getVariablesAsMap()).isEqualTo(Map.of("out", 1));
    assertRefused(NOT_FOUND, () -> complete(slow, Map.of()));
  }

  @OnBothTransports
  void aTerminatedInstanceGivesItsResult() {
    deploy(
        process("p")
            .startEvent()
            .parallelGateway("fork")
            .serviceTask("slow", job("slow"))
            .moveToNode("fork")
            .endEvent("stop", end -> end.terminate())
            .done());

    assertThat(resultOf("p", Map.of("n", 1))).isEqualTo(Map.of("n", 1));
    assertNoJob("slow");
  }

  @OnBothTransports
  void anExactErrorCodeBeatsACatchAllAndItsVariablesAreMappedOut() {
    deploy(
        process("p")
            .startEvent()
            .serviceTask("task", job("task"))
            .zeebeInputExpression("1", "local")
            .boundaryEvent("any", event -> event.error())
            .serviceTask("other", job("other"))
            .moveToActivity("task")
            .boundaryEvent("exact", event -> event.error("BAD"))
            .zeebeOutputExpression("reason", "failure.reason")
            .zeebeOutputExpression("local", "gone")
            .serviceTask("bad", job("bad"))
            .done());
    start("p", Map.of());
    throwError(take("task"), "BAD", Map.of("reason", "no key"));
    assertThat(take("bad").getVariablesAsMap())
        .containsOnlyKeys("failure", "gone")
        .containsEntry("failure", Map.of("reason", "no key"))
        .containsEntry("gone", null);

    start("p", Map.of());
    throwError(take("task"), "WORSE", Map.of());
    assertThat(take("other").getElementId()).isEqualTo("other");
  }

  @OnBothTransports
  void errorsCrossCallActivitiesAndBringNoChildVariables() {
    deploy(
        process("child")
            .startEvent()
            .parallelGateway("fork")
            .serviceTask("twin", job("twin"))
            .moveToNode("fork")
            .serviceTask("task", job("task"))
            .endEvent("failed", end -> end.error("FAILED"))
            .done(),
        process("p")
            .startEvent()
            .subProcess("sub")
            .embeddedSubProcess()
            .startEvent()
            .callActivity("call", call -> call.zeebeProcessId(unique("child")))
            .subProcessDone()
            .boundaryEvent("caught", event -> event.error("FAILED"))
            .zeebeOutputExpression("reason", "why")
            .serviceTask("clean", job("clean"))
            .done());
    start("p", Map.of());
    throwError(take("task"), "FAILED", Map.of("reason", "by a job"));
    assertThat(take("clean").getVariablesAsMap()).isEqualTo(Map.of("why", "by a job"));

    start("p", Map.of());
    complete(take("task"), Map.of("reason", "a child's variable"));
    assertThat(take("clean").getVariablesAsMap())
        .containsOnlyKeys("why")
        .containsEntry("why", null);
    assertNoJob("twin");
  }

  @OnBothTransports
  void onlyARootCanBeCancelledAndItsChildGoesWithIt() {
    deploy(
        process("child").startEvent().serviceTask("task", job("task")).done(),
        process("p")
            .startEvent()
            .callActivity("call", c -> c.zeebeProcessId(unique("child")))
            .done());
    long root = start("p", Map.of());
    ActivatedJob job = take("task");

    assertRefused(
        FAILED_PRECONDITION,
        () -> client.newCancelInstanceCommand(job.getProcessInstanceKey()).execute());
    client.newCancelInstanceCommand(root).execute();

    assertRefused(NOT_FOUND, () -> complete(job, Map.of()));
  }

  @OnBothTransports
  void waitingForAResultCanExpireWithoutStoppingTheInstance() {
    deploy(process("p").startEvent().serviceTask("task", job("task")).done());
    var create = client.newCreateInstanceCommand().bpmnProcessId(unique("p")).latestVersion();

    assertRefused(
        DEADLINE_EXCEEDED,
        () -> create.withResult().requestTimeout(Duration.ofMillis(200)).execute());
    complete(take("task"), Map.of());

    var result =
        create.withResult().fetchVariables("a").requestTimeout(Duration.ofSeconds(30)).send();
    complete(take("task"), Map.of("a", 1, "b", 2));
    assertThat(result.join().getVariablesAsMap()).isEqualTo(Map.of("a", 1));
  }
}
