package io.sluice.engine.contract;

import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ActivatedJob;
import io.camunda.client.api.search.response.Incident;
import io.camunda.zeebe.model.bpmn.builder.MultiInstanceLoopCharacteristicsBuilder;
import io.camunda.zeebe.model.bpmn.builder.ServiceTaskBuilder;
import io.sluice.engine.Clients;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MultiInstanceContractTest extends Contract {
  private static final Map<String, ?> THREE = Map.of("items", List.of("a", "b", "c"));

  private static void overItems(MultiInstanceLoopCharacteristicsBuilder loop) {
    loop.parallel()
        .zeebeInputCollectionExpression("items")
        .zeebeInputElement("item")
        .zeebeOutputCollection("results")
        .zeebeOutputElementExpression("result");
  }

  private ServiceTaskBuilder each() {
    return process("p")
        .startEvent()
        .serviceTask("each", job("each"))
        .multiInstance(MultiInstanceContractTest::overItems);
  }

  private List<ActivatedJob> takeThree() {
    return Stream.generate(() -> take("each"))
        .limit(3)
        .sorted(Comparator.comparing(job -> job.getVariable("item").toString()))
        .toList();
  }

  @Test
  void allInstancesRunAtOnceAndTheirOutputsKeepTheOrderOfTheInput() {
    deploy(each().serviceTask("after", job("after")).done());
    start("p", THREE);
    List<ActivatedJob> jobs = takeThree();

    complete(jobs.get(2), Map.of("result", "C"));
    complete(jobs.get(1), Map.of());
    assertNoJob("after");
    complete(jobs.get(0), Map.of("result", "A", "other", 1));

    assertThat(jobs).extracting(job -> job.getVariable("loopCounter")).containsExactly(1, 2, 3);
    assertThat(jobs).extracting(ActivatedJob::getElementId).containsOnly("each");
    assertThat(take("after").getVariablesAsMap())
        .containsOnlyKeys("items", "results", "other")
        .containsEntry("results", Arrays.asList("A", null, "C"));
  }

  @Test
  void anEmptyCollectionSkipsTheActivityAndInstancesThatDoNotWaitAllCount() {
    deploy(
        process("p")
            .startEvent()
            .manualTask("each")
            .multiInstance(
                loop ->
                    loop.parallel()
                        .zeebeInputCollectionExpression("items")
                        .zeebeInputElement("item")
                        .zeebeOutputCollection("results")
                        .zeebeOutputElementExpression("item * 2"))
            .endEvent()
            .done());

    assertThat(resultOf("p", Map.of("items", List.of()))).containsEntry("results", List.of());
    assertThat(resultOf("p", Map.of("items", List.of(4)))).containsEntry("results", List.of(8));
    assertThat(resultOf("p", Map.of("items", List.of(1, 2, 3))))
        .containsEntry("results", List.of(2, 4, 6));
  }

  @Test
  void anErrorInOneInstanceEndsAllAndDiscardsTheirOutputs() {
    deploy(
        each()
            .boundaryEvent("caught", event -> event.error("E"))
            .serviceTask("handle", job("handle"))
            .done());
    start("p", THREE);
    List<ActivatedJob> jobs = takeThree();

    complete(jobs.get(0), Map.of("result", "A"));
    throwError(jobs.get(1), "E", Map.of());

    assertThat(take("handle").getVariablesAsMap()).containsOnlyKeys("items");
    assertRefused(NOT_FOUND, () -> complete(jobs.get(2), Map.of()));
  }

  @Test
  void mappingsApplyToEachInstanceOfACallActivity() {
    deploy(
        process("child").startEvent().serviceTask("each", job("each")).done(),
        process("p")
            .startEvent()
            .callActivity(
                "call",
                call ->
                    call.zeebeProcessId(unique("child"))
                        .zeebeInputExpression("item + \"!\"", "loud")
                        .zeebeOutputExpression("answer", "result"))
            .multiInstance(MultiInstanceContractTest::overItems)
            .serviceTask("after", job("after"))
            .done());
    start("p", THREE);

    takeThree().forEach(job -> complete(job, Map.of("answer", job.getVariable("loud"))));

    assertThat(take("after").getVariablesAsMap())
        .containsOnlyKeys("items", "results")
        .containsEntry("results", List.of("a!", "b!", "c!"));
  }

  @Test
  void aSubProcessRunsOnceForEachElement() {
    deploy(
        process("p")
            .startEvent()
            .subProcess(
                "group",
                group ->
                    group
                        .multiInstance(MultiInstanceContractTest::overItems)
                        .embeddedSubProcess()
                        .startEvent()
                        .serviceTask("each", job("each"))
                        .endEvent())
            .serviceTask("after", job("after"))
            .done());
    start("p", THREE);

    takeThree().forEach(job -> complete(job, Map.of("result", job.getVariable("item"))));

    assertThat(take("after").getVariable("results")).isEqualTo(List.of("a", "b", "c"));
  }

  @Test
  void aCollectionThatIsNoListIsAnIncidentUntilItIsOne() {
    deploy(each().done());
    long instance = start("p", Map.of("items", "abc"));
    var search =
        client.newIncidentSearchRequest().filter(filter -> filter.processInstanceKey(instance));
    Incident incident = Clients.found(1, () -> search.execute().items()).get(0);

    client.newSetVariablesCommand(instance).variables(THREE).execute();
    client.newResolveIncidentCommand(incident.getIncidentKey()).execute();

    assertThat(incident.getElementId()).isEqualTo("each");
    assertThat(takeThree())
        .extracting(job -> job.getVariable("item"))
        .containsExactly("a", "b", "c");
  }
}
