package io.sluice.bpmn;

import java.util.List;
import java.util.stream.Stream;

/** The element templates for Camunda Modeler. */
public final class ElementTemplates {
  /** Where Modeler looks for them, relative to a project folder. */
  public static final String FOLDER = ".camunda/element-templates";

  private ElementTemplates() {}

  public static List<Resource> all() {
    return Stream.of(
            "sluice-run-mapping.json",
            "sluice-load-step.json",
            "sluice-sql-step.json",
            "sluice-check-step.json")
        .map(name -> Resource.shipped(name, "templates/" + name))
        .toList();
  }
}
