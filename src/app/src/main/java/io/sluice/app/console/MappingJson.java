package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.core.flow.Flows;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.RunStep;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the console shows of a mapping's definition. */
record MappingJson(
    String name, List<Param> params, List<DeclaredStep> steps, List<Flows.Label> flow) {
  record Param(String name, String type, @JsonProperty("default") @Nullable String defaultValue) {}

  /**
   * One without a target, and without a mapping to run, is SQL.
   *
   * @param after the steps that it waits for last
   */
  record DeclaredStep(
      String name, @Nullable String target, @Nullable String run, List<String> after) {}

  static MappingJson of(Mapping mapping) {
    return new MappingJson(
        mapping.name(),
        mapping.params().entrySet().stream()
            .map(
                param ->
                    new Param(
                        param.getKey(), param.getValue().type(), param.getValue().defaultValue()))
            .toList(),
        mapping.steps().stream()
            .map(
                step ->
                    new DeclaredStep(
                        step.name(),
                        step instanceof LoadStep load ? load.target() : null,
                        step instanceof RunStep run ? run.mapping() : null,
                        mapping.order().directlyBefore(step.name())))
            .toList(),
        Flows.labels(mapping));
  }
}
