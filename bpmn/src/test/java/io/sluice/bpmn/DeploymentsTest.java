package io.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.builder.AbstractFlowNodeBuilder;
import io.camunda.zeebe.model.bpmn.instance.Process;
import io.sluice.core.mapping.ProjectFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeploymentsTest {
  private static final String UNCONDITIONAL =
      Samples.SALES.replace("    when: steps.sales.inserted > 0\n", "");

  @TempDir Path folder;
  private ProjectFolder project;

  @BeforeEach
  void createProject() throws IOException {
    write("sluice.yaml", "connections: {local: {url: 'jdbc:duckdb:'}}");
    write("mappings/sales.yaml", Samples.SALES);
    project = ProjectFolder.open(folder);
  }

  @Test
  void aProjectHasShippedDrawnAndGeneratedModels() throws IOException {
    write("bpmn/mine.bpmn", "\uFEFF" + drawing("mine"));
    write("bpmn/notes.txt", "not a model");
    write("bpmn/sales.bpmn", "");

    assertThat(processIds(Deployments.of(project)))
        .containsExactly(
            "sluice.append",
            "sluice.control-append",
            "sluice.incremental-update",
            "sluice.history",
            "sluice.step",
            "sluice.run",
            "mine",
            "sales",
            "sales.replay");
  }

  @Test
  void oneMappingNeedsOnlyItsOwnModels() throws IOException {
    write("mappings/broken.yaml", "steps: 1");

    assertThat(processIds(Deployments.of(project, project.mapping("sales"))))
        .containsExactly("sluice.incremental-update", "sales", "sales.replay");
  }

  @Test
  void anEditedCopyReplacesTheGeneratedModelAsItIs() throws IOException {
    String edited =
        MappingCompiler.compile(project.mapping("sales"))
            .text()
            .replace("Load sales", "Load the day's sales");
    write("bpmn/any-name.bpmn", edited);

    List<Resource> models = Deployments.of(project, project.mapping("sales"));

    assertThat(processIds(models)).containsOnlyOnce("sales");
    assertThat(models).contains(new Resource("bpmn/any-name.bpmn", edited));
  }

  @Test
  void aDrawingThatBeginsNoRunIsCalledFromAFrameThatDoes() throws IOException {
    String drawing = drawing("sales", "sales", "totals");
    write("mappings/sales.yaml", UNCONDITIONAL);
    write("bpmn/sales.bpmn", drawing);

    List<Resource> models = Deployments.of(project);

    assertThat(processIds(models)).endsWith("sales.drawn-steps", "sales", "sales.replay");
    assertThat(models.get(models.size() - 2).text())
        .contains("processId=\"sales.drawn-steps\"", "Run the pre SQL", "Run the post SQL")
        .doesNotContain("Load sales");
    assertThat(folder.resolve("bpmn/sales.bpmn")).hasContent(drawing);
    assertThat(Deployments.of(project)).isEqualTo(models);
  }

  @Test
  void anEditedCopyIsRefusedOnceTheControlFlowOfItsMappingHasChanged() throws IOException {
    Resource before = MappingCompiler.compile(project.mapping("sales"));
    write("bpmn/sales.bpmn", before.text());
    write("mappings/sales.yaml", Samples.SALES.replace("sales.csv", "other.csv"));
    assertThat(processIds(Deployments.of(project))).contains("sales");

    write("mappings/sales.yaml", UNCONDITIONAL);
    String fingerprint = RunModel.fingerprintOf(MappingCompiler.compile(project.mapping("sales")));
    assertThatThrownBy(() -> Deployments.of(project))
        .hasMessageContainingAll("bpmn/sales.bpmn", "sluice bpmn sales", fingerprint);

    write("bpmn/sales.bpmn", before.text().replace(RunModel.fingerprintOf(before), fingerprint));
    assertThat(Deployments.isCurrent(project, project.mapping("sales"), fingerprint)).isTrue();
    assertThat(
            Deployments.isCurrent(
                project, project.mapping("sales"), RunModel.fingerprintOf(before)))
        .isFalse();
  }

  @Test
  void aDrawingIsRefusedIfItLeavesAStepOrAConditionOut() throws IOException {
    write("bpmn/sales.bpmn", drawing("sales", "sales"));
    assertThatThrownBy(() -> Deployments.of(project))
        .hasMessageContainingAll("mappings/sales.yaml:5", "no task for step 'totals'");

    write("bpmn/sales.bpmn", drawing("sales", "sales", "totals"));
    assertThatThrownBy(() -> Deployments.of(project))
        .hasMessageContainingAll("mappings/sales.yaml:6", "'when' of step 'totals'");
  }

  @Test
  void refusesTwoModelsWithOneId() throws IOException {
    write("bpmn/a.bpmn", drawing("mine"));
    write("bpmn/b.bpmn", drawing("mine"));

    assertThatThrownBy(() -> Deployments.of(project))
        .hasMessageContainingAll("bpmn/a.bpmn and bpmn/b.bpmn", "'mine'");
  }

  @Test
  void refusesAnIdOfSluiceItself() throws IOException {
    write("bpmn/a.bpmn", drawing("sluice.append"));

    assertThatThrownBy(() -> Deployments.of(project))
        .hasMessageContainingAll("bpmn/a.bpmn", "Sluice's own");
  }

  @Test
  void refusesWhatIsNoModelByFileAndLine() throws IOException {
    write("bpmn/a.bpmn", "<definitions>\n<<<<<<< HEAD\n");
    assertThatThrownBy(() -> Deployments.of(project))
        .hasMessageStartingWith("bpmn/a.bpmn:2: This is not a BPMN model");

    write("bpmn/a.bpmn", "<!DOCTYPE d [<!ENTITY e \"text\">]><d>&e;</d>");
    assertThatThrownBy(() -> Deployments.of(project)).hasMessageContaining("DOCTYPE");
  }

  private static String drawing(String processId, String... steps) {
    AbstractFlowNodeBuilder<?, ?> model = Bpmn.createExecutableProcess(processId).startEvent();
    for (String step : steps) {
      model =
          model
              .callActivity()
              .zeebeProcessId(ProcessIds.STEP)
              .zeebeInput(processId, "mapping")
              .zeebeInput(step, "step");
    }
    return Bpmn.convertToString(model.endEvent().done());
  }

  private static List<String> processIds(List<Resource> models) {
    return models.stream()
        .flatMap(model -> ModelsTest.parse(model).getModelElementsByType(Process.class).stream())
        .map(Process::getId)
        .toList();
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), text);
  }
}
