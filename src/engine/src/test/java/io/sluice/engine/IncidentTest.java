package io.sluice.engine;

import static io.camunda.client.api.search.enums.IncidentErrorType.CALLED_ELEMENT_ERROR;
import static io.camunda.client.api.search.enums.IncidentErrorType.CONDITION_ERROR;
import static io.camunda.client.api.search.enums.IncidentErrorType.EXTRACT_VALUE_ERROR;
import static io.camunda.client.api.search.enums.IncidentErrorType.IO_MAPPING_ERROR;
import static io.camunda.client.api.search.enums.IncidentErrorType.MESSAGE_SIZE_EXCEEDED;
import static io.camunda.client.api.search.enums.IncidentErrorType.UNHANDLED_ERROR_EVENT;
import static io.camunda.client.api.search.enums.IncidentErrorType.UNKNOWN;
import static io.sluice.engine.Models.element;
import static io.sluice.engine.Models.file;
import static io.sluice.engine.Models.mapping;
import static io.sluice.engine.Models.path;
import static io.sluice.engine.Models.process;
import static io.sluice.engine.Models.task;
import static io.sluice.engine.Models.when;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ActivatedJob;
import io.camunda.client.api.search.enums.IncidentErrorType;
import io.camunda.client.api.search.response.Incident;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Incidents that are not on a job. */
class IncidentTest extends SharedEngine {
  /** The latest, whether or not it is open. */
  private static Incident incidentAt(String element) {
    List<Incident> found =
        engine
            .client
            .newIncidentSearchRequest()
            .filter(it -> it.elementId(element))
            .execute()
            .items();
    assertThat(found).isNotEmpty();
    return found.get(found.size() - 1);
  }

  private static void assertIncident(String element, IncidentErrorType type, String cause) {
    Incident incident = incidentAt(element);
    assertThat(incident.getErrorType()).isEqualTo(type);
    assertThat(incident.getErrorMessage()).contains(cause);
  }

  private static void resolve(Incident incident) {
    engine.client.newResolveIncidentCommand(incident.getIncidentKey()).execute();
  }

  private static void set(long scope, Map<String, Object> variables) {
    engine.client.newSetVariablesCommand(scope).variables(variables).execute();
  }

  @Test
  void aGatewayTriesAgainAndAnUnfixedCauseGivesANewIncident() {
    engine.deploy(
        file(
            process(
                "choice",
                "<parallelGateway id='fork'/><exclusiveGateway id='positive'/>",
                task("sibling"),
                task("yes"),
                path("start", "fork", "positive"),
                path("fork", "sibling"),
                when("positive", "yes", "=n > 0"))));
    long instance = engine.start("choice", Map.of());
    Incident first = incidentAt("positive");
    assertThat(first.getProcessInstanceKey()).isEqualTo(instance);
    assertIncident("positive", EXTRACT_VALUE_ERROR, "true or false, but gave null");
    engine.complete(engine.take("sibling"), Map.of("n", 0));

    resolve(first);
    assertIncident("positive", CONDITION_ERROR, "no default flow");
    set(instance, Map.of("n", 1));
    resolve(incidentAt("positive"));

    assertThat(engine.offered("yes")).hasSize(1);
  }

  @Test
  void aCallGoesOnOnceItsProcessIsDeployed() {
    String call = element("callActivity", "call", "<zeebe:calledElement processId='late'/>");
    engine.deploy(file(process("caller", call, path("start", "call"))));
    engine.start("caller", Map.of());
    assertIncident("call", CALLED_ELEMENT_ERROR, "'late' is not deployed");

    engine.deploy(file(process("late", task("called"), path("start", "called"))));
    resolve(incidentAt("call"));

    assertThat(engine.offered("called")).hasSize(1);
  }

  @Test
  void aFailedOutputMappingKeepsTheJobsResult() {
    String checked = mapping("output", "=assert(rows, allowed = true)", "loaded");
    engine.deploy(
        file(process("out", task("load", checked), task("next"), path("start", "load", "next"))));
    engine.start("out", Map.of());
    ActivatedJob load = engine.take("load");
    engine.complete(load, Map.of("rows", 5));

    engine
        .client
        .newSetVariablesCommand(load.getElementInstanceKey())
        .variable("allowed", true)
        .local(true)
        .execute();
    assertIncident("load", IO_MAPPING_ERROR, "");
    resolve(incidentAt("load"));

    assertThat(engine.take("next").getVariablesAsMap()).isEqualTo(Map.of("loaded", 5));
    assertThat(engine.offered("load")).isEmpty();
  }

  @Test
  void aSubProcessWaitsAtItsOutputMapping() {
    String sub =
        "<subProcess id='sub'><extensionElements>%s</extensionElements><startEvent id='in'/></subProcess>"
            .formatted(mapping("output", "=assert(n, n != null)", "m"));
    engine.deploy(file(process("nested", sub, task("beyond"), path("start", "sub", "beyond"))));
    long instance = engine.start("nested", Map.of());

    set(instance, Map.of("n", 1));
    resolve(incidentAt("sub"));

    assertThat(engine.take("beyond").getVariablesAsMap()).isEqualTo(Map.of("n", 1, "m", 1));
  }

  @Test
  void anErrorEndEventThatNothingCatchesCanOnlyBeCancelled() {
    String end = "<endEvent id='failed'><errorEventDefinition errorRef='e'/></endEvent>";
    engine.deploy(
        file(
            "<error id='e' errorCode='LOST'/>" + process("thrower", end, path("start", "failed"))));
    long instance = engine.start("thrower", Map.of());
    Incident first = incidentAt("failed");

    resolve(first);

    assertIncident("failed", UNHANDLED_ERROR_EVENT, "'LOST'");
    assertThat(incidentAt("failed").getIncidentKey()).isNotEqualTo(first.getIncidentKey());
    engine.client.newCancelInstanceCommand(instance).execute();
  }

  @Test
  void endlessLoopsAndCallsDoNotStallTheEngine() {
    engine.deploy(file(process("loop", "<task id='spin'/>", path("start", "spin", "spin"))));
    engine.client.newCancelInstanceCommand(engine.start("loop", Map.of())).execute();
    assertIncident("spin", UNKNOWN, "endless loop");

    String call = element("callActivity", "again", "<zeebe:calledElement processId='self'/>");
    engine.deploy(file(process("self", call, path("start", "again"))));
    engine.client.newCancelInstanceCommand(engine.start("self", Map.of())).execute();
    assertIncident("again", CALLED_ELEMENT_ERROR, "nested more than 100 deep");
  }

  @Test
  void aJobTooLargeToSendIsAnIncidentAndOthersStillRun() {
    engine.deploy(file(process("big", task("heavy"), path("start", "heavy"))));
    String text = "x".repeat(2_100_000);
    set(engine.start("big", Map.of("a", text)), Map.of("b", text));
    long small = engine.start("big", Map.of());

    assertThat(engine.take("heavy").getProcessInstanceKey()).isEqualTo(small);
    assertIncident("heavy", MESSAGE_SIZE_EXCEEDED, "larger than 4 MB");
  }
}
