package io.sluice.engine;

import static io.sluice.engine.Models.element;
import static io.sluice.engine.Models.file;
import static io.sluice.engine.Models.mapping;
import static io.sluice.engine.Models.path;
import static io.sluice.engine.Models.process;
import static io.sluice.engine.Models.task;
import static io.sluice.engine.Models.when;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.camunda.client.api.command.ClientStatusException;
import io.grpc.Status;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalTest extends SharedEngine {
  static Stream<Arguments> unsupported() {
    String gateway = "<exclusiveGateway id='g'/><task id='t'/>";
    return Stream.of(
        arguments("x", "scriptTask", "<scriptTask id='x'><script>1</script></scriptTask>"),
        arguments("x", "userTask", "<userTask id='x'/>"),
        arguments("x", "zeebe:taskSchedule", userTask("<zeebe:taskSchedule/>")),
        arguments("x", "not linked", userTask("<zeebe:formDefinition externalReference='a'/>")),
        arguments("x", "inclusiveGateway", "<inclusiveGateway id='x'/>"),
        arguments(
            "x",
            "userTask",
            "<subProcess id='s'><startEvent id='i'/><userTask id='x'/></subProcess>"),
        arguments("x", "event sub-process", "<subProcess id='x' triggeredByEvent='true'/>"),
        arguments("x", "start event", "<subProcess id='x'/>"),
        arguments("x", "multiInstance", "<task id='x'><multiInstanceLoopCharacteristics/></task>"),
        arguments(
            "x",
            "sequential",
            "<subProcess id='x'><multiInstanceLoopCharacteristics isSequential='true'/><startEvent id='i'/></subProcess>"),
        arguments(
            "x",
            "completionCondition",
            "<task id='x'><multiInstanceLoopCharacteristics><completionCondition>=true</completionCondition></multiInstanceLoopCharacteristics></task>"),
        arguments(
            "x",
            "only an activity",
            "<endEvent id='x'><multiInstanceLoopCharacteristics/></endEvent>"),
        arguments(
            "x", "signalEventDefinition", "<endEvent id='x'><signalEventDefinition/></endEvent>"),
        arguments("x", "operaton:class", "<task id='x' operaton:class='a.B'/>"),
        arguments("x", "camunda:executionListener", task("x", "<camunda:executionListener/>")),
        arguments("x", "zeebe:executionListeners", task("x", "<zeebe:executionListeners/>")),
        arguments("x", "zeebe:taskDefinition", "<serviceTask id='x'/>"),
        arguments(
            "x",
            "whole number",
            element("serviceTask", "x", "<zeebe:taskDefinition type='t' retries='many'/>")),
        arguments(
            "x",
            "versionTag",
            element(
                "callActivity",
                "x",
                "<zeebe:calledElement processId='c' bindingType='versionTag'/>")),
        arguments("x", "invalid FEEL", task("x", mapping("input", "=1 +", "a"))),
        arguments("x", "invalid FEEL", task("x", mapping("input", "=a..b.", "a"))),
        arguments(
            "x",
            "nested too deeply",
            task("x", mapping("input", "=" + "(".repeat(5_000) + "1" + ")".repeat(5_000), "a"))),
        arguments("x", "must be FEEL", task("x", mapping("output", "${a}", "a"))),
        arguments("x", "not a name", task("x", mapping("output", "=1", "a-b"))),
        arguments("g_t", "must be FEEL", gateway + when("g", "t", "${a}")),
        arguments(
            "g", "default flow", gateway + "<task id='u'/>" + path("g", "t") + path("g", "u")),
        arguments("start_t", "exclusive gateway", gateway + when("start", "t", "=true")),
        arguments("start_gone", "two elements", path("start", "gone")),
        arguments("x", "one none start", "<startEvent id='x'/>"),
        arguments("x", "same id", "<task id='x'/><task id='x'/>"),
        arguments("x", "timeCycle", timer("startEvent", "timeCycle", "0 0 25 * * *")),
        arguments("x", "timeDuration", timer("intermediateCatchEvent", "timeDuration", "${a}")),
        arguments("x", "names no message", "<receiveTask id='x' messageRef='gone'/>"),
        arguments("x", "same error", task("t") + catchAll("first") + catchAll("x")));
  }

  private static String userTask(String extension) {
    return element("userTask", "x", "<zeebe:userTask/>" + extension);
  }

  private static String timer(String event, String form, String value) {
    return "<%s id='x'><timerEventDefinition><%s>%s</%s></timerEventDefinition></%s>"
        .formatted(event, form, value, form, event);
  }

  private static String catchAll(String id) {
    return "<boundaryEvent id='"
        + id
        + "' attachedToRef='t'><errorEventDefinition/></boundaryEvent>";
  }

  private static String refusal(Status.Code code, ThrowingCallable call) {
    ClientStatusException refused = catchThrowableOfType(ClientStatusException.class, call);
    assertThat(refused).isNotNull();
    assertThat(refused.getStatusCode()).as(refused.getMessage()).isEqualTo(code);
    return refused.getMessage();
  }

  private static String refusalOf(String file) {
    return refusal(Status.Code.INVALID_ARGUMENT, () -> engine.deploy(file));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("unsupported")
  void refusesByElementId(String id, String reason, String elements) {
    assertThat(refusalOf(file(process("p", elements))))
        .contains("test.bpmn", "Element '" + id + "'", reason);
  }

  @Test
  void namesAsManyElementsAsAStatusCanCarry() {
    String[] tasks =
        IntStream.range(0, 500)
            .mapToObj(n -> "<userTask id='審査" + n + "'/>")
            .toArray(String[]::new);

    assertThat(refusalOf(file(process("p", tasks)))).contains("'審査0'", "'審査9'").endsWith("...");
  }

  @Test
  void refusesWhatIsNotAnExecutableModel() {
    assertThat(refusalOf("<definitions")).contains("XML at line 1");
    assertThat(refusalOf("<html/>")).contains("not a BPMN");
    assertThat(refusalOf(file("<process id='p'/>"))).contains("isExecutable");
  }

  @Test
  void neverReadsAnExternalEntity(@TempDir Path folder) throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "swordfish");
    String doctype = "<!DOCTYPE definitions [<!ENTITY e SYSTEM '" + secret.toUri() + "'>]>";

    assertThat(refusalOf(doctype + file(process("p", "<documentation>&e;</documentation>"))))
        .contains("DOCTYPE")
        .doesNotContain("swordfish");
  }

  @Test
  void overlooksWhatHasNoEffectAndKeepsTextAsText() {
    String model =
        file(
            """
            <collaboration id='c'><participant id='pool' processRef='drawn'/></collaboration>
            <process id='outside'><userTask id='theirs'/></process>
            """
                + process(
                    "drawn",
                    "<laneSet id='lanes'><lane id='lane'/></laneSet>",
                    "<textAnnotation id='note'><text>${boom}</text></textAnnotation>",
                    "<manualTask id='m' name='${boom}'><documentation>#{boom}</documentation></manualTask>",
                    task(
                        "drawn_job",
                        "<zeebe:properties/>",
                        mapping("input", "=\"${boom} é\"", "text")),
                    path("start", "m", "drawn_job")));
    byte[] withByteOrderMark = ("\uFEFF" + model).getBytes(StandardCharsets.UTF_8);
    engine
        .client
        .newDeployResourceCommand()
        .addResourceBytes(withByteOrderMark, "a.bpmn")
        .execute();

    engine.start("drawn", Map.of());

    assertThat(engine.take("drawn_job").getVariable("text")).isEqualTo("${boom} é");
  }

  @Test
  void refusesCallsAndOptionsThatAreNotBuilt() {
    var client = engine.client;
    var create = client.newCreateInstanceCommand().bpmnProcessId("p").latestVersion();

    assertThat(
            refusal(
                Status.Code.UNIMPLEMENTED,
                () -> client.newBroadcastSignalCommand().signalName("s").execute()))
        .contains("does not support BroadcastSignal");
    assertThat(
            refusal(Status.Code.INVALID_ARGUMENT, () -> create.startBeforeElement("a").execute()))
        .contains("start instructions");
    assertThat(refusal(Status.Code.INVALID_ARGUMENT, () -> create.tenantId("other").execute()))
        .contains("multi-tenancy is disabled");
    assertThat(
            refusal(
                Status.Code.INVALID_ARGUMENT,
                () ->
                    client
                        .newDeployResourceCommand()
                        .addResourceStringUtf8("{}", "a.dmn")
                        .execute()))
        .contains("a.dmn", "only .bpmn");
    for (String type : List.of("", " ")) {
      assertThat(refusal(Status.Code.INVALID_ARGUMENT, () -> engine.offered(type)))
          .contains("blank");
    }
  }
}
