package io.sluice.bpmn;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.impl.BpmnModelConstants;
import io.camunda.zeebe.model.bpmn.instance.CallActivity;
import io.camunda.zeebe.model.bpmn.instance.zeebe.ZeebeIoMapping;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ElementTemplatesTest {
  @Test
  void eachCallsAShippedProcess() throws IOException {
    Map<String, String> called = new LinkedHashMap<>();
    for (JsonNode template : templates()) {
      called.put(template.get("name").asText(), template.at("/properties/0/value").asText());
    }

    assertThat(called)
        .containsExactly(
            Map.entry("Run Sluice mapping", ProcessIds.RUN),
            Map.entry("Sluice load step", ProcessIds.STEP),
            Map.entry("Sluice SQL step", ProcessIds.STEP),
            Map.entry("Sluice check step", ProcessIds.STEP));
  }

  /** Modeler hides the mappings that a template does not declare, and flags an old version. */
  @Test
  void theExampleIsDrawnWithTheCurrentTemplate() throws IOException {
    JsonNode template = templates().get(0);
    Collection<CallActivity> tasks =
        Bpmn.readModelFromFile(Path.of("../examples/approval/bpmn/approve-orders.bpmn").toFile())
            .getModelElementsByType(CallActivity.class);

    assertThat(tasks).hasSize(2);
    for (CallActivity task : tasks) {
      ZeebeIoMapping mappings = task.getSingleExtensionElement(ZeebeIoMapping.class);
      assertThat(task.getAttributeValueNs(BpmnModelConstants.ZEEBE_NS, "modelerTemplate"))
          .isEqualTo(template.get("id").asText());
      assertThat(task.getAttributeValueNs(BpmnModelConstants.ZEEBE_NS, "modelerTemplateVersion"))
          .isEqualTo(template.get("version").asText());
      assertThat(mappings.getInputs())
          .extracting(input -> input.getTarget())
          .isSubsetOf(template.get("properties").findValuesAsText("name"));
      assertThat(mappings.getOutputs())
          .extracting(output -> output.getSource())
          .isSubsetOf(template.findValuesAsText("source"));
    }
  }

  @Test
  void theUploadExampleHasTheCurrentTemplate() {
    Resource template = ElementTemplates.all().get(0);

    assertThat(Path.of("../examples/upload/.camunda/element-templates/sluice-run-mapping.json"))
        .hasContent(template.text());
  }

  private static List<JsonNode> templates() throws IOException {
    List<JsonNode> templates = new ArrayList<>();
    for (Resource template : ElementTemplates.all()) {
      templates.add(new ObjectMapper().readTree(template.text()));
    }
    return templates;
  }
}
