package io.sluice.engine.contract;

import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.DeploymentEvent;
import io.camunda.client.api.response.Process;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.camunda.zeebe.model.bpmn.instance.zeebe.ZeebeBindingType;
import java.util.List;
import java.util.Map;

class DeploymentContractTest extends Contract {
  private BpmnModelInstance oneTask(String process, String type) {
    return process(process).startEvent().serviceTask("task", job(type)).done();
  }

  private BpmnModelInstance calling(String process, ZeebeBindingType binding) {
    return process(process)
        .startEvent()
        .callActivity(
            "call", call -> call.zeebeProcessId(unique("child")).zeebeBindingType(binding))
        .done();
  }

  private static List<Integer> versions(DeploymentEvent deployment) {
    return deployment.getProcesses().stream().map(Process::getVersion).toList();
  }

  @OnBothTransports
  void theTopologyNamesABroker() {
    assertThat(client.newTopologyRequest().execute().getBrokers()).isNotEmpty();
  }

  @OnBothTransports
  void duplicatesKeepTheirVersionsUnlessOneFileChanged() {
    BpmnModelInstance a = oneTask("a", "a");
    BpmnModelInstance b = oneTask("b", "b");

    assertThat(versions(deploy(a, b))).containsExactly(1, 1);
    assertThat(versions(deploy(a, b))).containsExactly(1, 1);
    assertThat(versions(deploy(b))).containsExactly(1);
    assertThat(versions(deploy(a, oneTask("b", "changed")))).containsExactly(2, 2);
    assertThat(versions(deploy(b))).containsExactly(3);
  }

  @OnBothTransports
  void oneInvalidFileDeploysNothing() {
    BpmnModelInstance invalid =
        process("bad")
            .startEvent()
            .serviceTask("task", job("a"))
            .zeebeInputExpression("1 +", "x")
            .done();

    assertRefused(INVALID_ARGUMENT, () -> deploy(oneTask("good", "a"), invalid));

    assertRefused(NOT_FOUND, () -> start("good", Map.of()));
  }

  @OnBothTransports
  void aRunningInstanceKeepsItsVersion() {
    deploy(
        process("p").startEvent().serviceTask("a", job("a")).serviceTask("b", job("old")).done());
    start("p", Map.of());
    deploy(oneTask("p", "new"));

    complete(take("a"), Map.of());

    assertThat(take("old").getProcessDefinitionVersion()).isEqualTo(1);
  }

  @OnBothTransports
  void anOlderVersionIsStartedByItsNumberOrItsKey() {
    long key =
        deploy(process("p").startEvent().done()).getProcesses().get(0).getProcessDefinitionKey();
    deploy(oneTask("p", "new"));

    for (var command :
        List.of(
            client.newCreateInstanceCommand().bpmnProcessId(unique("p")).version(1),
            client.newCreateInstanceCommand().processDefinitionKey(key))) {
      assertThat(command.withResult().execute().getVersion()).isEqualTo(1);
    }
    assertRefused(
        NOT_FOUND,
        client.newCreateInstanceCommand().bpmnProcessId(unique("p")).version(3)::execute);
  }

  @OnBothTransports
  void aCallBindsToTheLatestVersionOrToItsOwnDeployment() {
    assertRefused(INVALID_ARGUMENT, () -> deploy(calling("bound", ZeebeBindingType.deployment)));
    deploy(
        oneTask("child", "old"),
        calling("bound", ZeebeBindingType.deployment),
        calling("free", ZeebeBindingType.latest));
    deploy(oneTask("child", "new"));

    start("bound", Map.of());
    assertThat(take("old").getProcessDefinitionVersion()).isEqualTo(1);
    start("free", Map.of());
    assertThat(take("new").getProcessDefinitionVersion()).isEqualTo(2);
  }

  @OnBothTransports
  void creatingAnInstanceNeedsANoneStartEvent() {
    deploy(process("p").startEvent().message(unique("go")).endEvent().done());

    assertRefused(FAILED_PRECONDITION, () -> start("p", Map.of()));
  }
}
