package io.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.camunda.zeebe.model.bpmn.instance.ExclusiveGateway;
import io.camunda.zeebe.model.bpmn.instance.Message;
import io.camunda.zeebe.model.bpmn.instance.ParallelGateway;
import io.camunda.zeebe.model.bpmn.instance.Process;
import io.camunda.zeebe.model.bpmn.instance.zeebe.ZeebeTaskDefinition;
import io.camunda.zeebe.model.bpmn.traversal.ModelWalker;
import io.camunda.zeebe.model.bpmn.validation.ValidationVisitor;
import io.camunda.zeebe.model.bpmn.validation.zeebe.ZeebeDesignTimeValidators;
import io.sluice.core.load.Phase;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.mapping.ProjectFolder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ModelsTest {
  /** Where {@code lint/run} looks for generated models. */
  private static final Path FOR_LINTING = Path.of("target", "models");

  static Stream<Named<Resource>> models() throws IOException {
    List<Resource> models = new ArrayList<>(Deployments.shipped());
    models.add(Deployments.reviewModel());
    models.add(
        MappingCompiler.compile(
            ProjectFolder.open(Path.of("../examples/upload")).mapping("prices")));
    for (Mapping mapping : Samples.all()) {
      models.add(MappingCompiler.compile(mapping));
      models.add(MappingCompiler.compileReplay(mapping));
    }
    models.add(MappingCompiler.compileAround(MappingReader.read("framed", Samples.SALES), "drawn"));
    Files.createDirectories(FOR_LINTING);
    for (Resource model : models) {
      Files.write(FOR_LINTING.resolve(model.name()), model.bytes());
    }
    Path example = Path.of("../examples/approval/bpmn/approve-orders.bpmn");
    models.add(new Resource("approve-orders.bpmn", Files.readString(example)));
    models.add(
        new Resource(
            "upload-prices.bpmn",
            Files.readString(Path.of("../examples/upload/bpmn/upload-prices.bpmn"))));
    return models.stream().map(model -> Named.of(model.name(), model));
  }

  @ParameterizedTest
  @MethodSource("models")
  void isValidForZeebeAndReadable(Resource resource) {
    BpmnModelInstance model = parse(resource);
    ValidationVisitor zeebe = new ValidationVisitor(ZeebeDesignTimeValidators.VALIDATORS);
    new ModelWalker(model).walk(zeebe);

    assertThat(zeebe.getValidationResult().getResults().values().stream().flatMap(List::stream))
        .extracting(result -> result.getMessage())
        .isEmpty();
    assertThat(model.getModelElementsByType(Process.class))
        .extracting(process -> process.getId() + ".bpmn")
        .containsExactly(resource.name());
    // Not every graph can be drawn without a crossing.
    assertThat(Picture.faults(model))
        .filteredOn(
            fault -> !resource.name().startsWith("branches") || !fault.contains(" crosses "))
        .isEmpty();
    assertThat(model.getModelElementsByType(ExclusiveGateway.class))
        .filteredOn(gateway -> gateway.getOutgoing().size() > 1)
        .allSatisfy(gateway -> assertThat(gateway.getName()).endsWith("?"))
        .allSatisfy(gateway -> assertThat(gateway.getDefault()).isNotNull());
  }

  @Test
  void theSameControlFlowGivesTheSameBytes() {
    String reworded =
        "# a comment\n"
            + Samples.SALES
                .replace("[on_warning, on_error]", "[on_error, on_warning]")
                .replace("sales_by_day", "other");

    assertThat(MappingCompiler.compile(MappingReader.read("sales", reworded)))
        .isEqualTo(MappingCompiler.compile(MappingReader.read("sales", Samples.SALES)));
  }

  @Test
  void branchesThatNestDoNotCross() {
    Mapping nested =
        MappingReader.read(
            "nested",
            """
            pre: {sql: x}
            steps:
              - {name: a, after: [], sql: x}
              - {name: b, after: [], sql: x, on_failure: suspend}
              - {name: a1, after: [a], sql: x}
              - {name: a2, after: [a], sql: x}
              - {name: a3, after: [a1, a2], sql: x}
              - {name: c, after: [a3, b], sql: x}
              - {name: d, after: [a, a3, b], sql: x}
            """);
    BpmnModelInstance model = parse(MappingCompiler.compile(nested));

    assertThat(Picture.faults(model)).isEmpty();
    assertThat(model.getModelElementsByType(ParallelGateway.class))
        .extracting(ParallelGateway::getId)
        .containsExactlyInAnyOrder(
            "steps.fork",
            "step.a.fork",
            "step.a3.join",
            "step.c.join",
            "step.c.join.fork",
            "steps.join");
  }

  @Test
  void noSqlReachesTheModel() {
    assertThat(MappingCompiler.compile(MappingReader.read("sales", Samples.SALES)).text())
        .doesNotContain("open_period", "materialized", "alerts");
  }

  @Test
  void everyPhaseHasATaskInAStrategy() {
    assertThat(
            Deployments.shipped().stream()
                .flatMap(
                    model ->
                        parse(model).getModelElementsByType(ZeebeTaskDefinition.class).stream())
                .map(ZeebeTaskDefinition::getType))
        .containsAll(
            Arrays.stream(Phase.values()).map(phase -> "sluice:" + phase.label()).toList());
  }

  @Test
  void aMessageNameStaysText() {
    assertThat(messageName("orders-arrived")).isEqualTo("orders-arrived");
    assertThat(messageName("'=1 + <b>\"&\\'")).isEqualTo("=\"=1 + <b>\\\"&\\\\\"");
    assertThat(messageName("'42'")).isEqualTo("=\"42\"");
    assertThatThrownBy(() -> messageName("\"a\\x01\""))
        .hasMessageContainingAll("m.yaml:2", "U+0001");
  }

  private static String messageName(String yaml) {
    Mapping mapping =
        MappingReader.read("m", "steps: [{name: s, sql: x}]\ntriggers: {message: " + yaml + "}");
    return parse(MappingCompiler.compile(mapping))
        .getModelElementsByType(Message.class)
        .iterator()
        .next()
        .getName();
  }

  static BpmnModelInstance parse(Resource resource) {
    return Bpmn.readModelFromStream(new ByteArrayInputStream(resource.bytes()));
  }
}
