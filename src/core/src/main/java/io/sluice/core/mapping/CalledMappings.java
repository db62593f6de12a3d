package io.sluice.core.mapping;

import io.sluice.spi.yaml.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The mappings that {@code run} steps reach, as their files are now. */
public final class CalledMappings {
  private final ProjectFolder folder;
  private final Map<String, Mapping> reached = new LinkedHashMap<>();
  private final List<String> path = new ArrayList<>();

  private CalledMappings(ProjectFolder folder) {
    this.folder = folder;
  }

  /** The mapping and all that it runs. Refuses a cycle, an unknown mapping and wrong parameters. */
  public static List<Mapping> from(ProjectFolder folder, Mapping mapping) {
    CalledMappings calls = new CalledMappings(folder);
    calls.visit(mapping);
    return List.copyOf(calls.reached.values());
  }

  /** Whether a range means anything to a run of the mapping. */
  public static boolean haveWatermark(ProjectFolder folder, Mapping mapping) {
    return from(folder, mapping).stream()
        .flatMap(each -> each.loadSteps().stream())
        .anyMatch(step -> step.watermark() != null);
  }

  private void visit(Mapping mapping) {
    if (reached.putIfAbsent(mapping.name(), mapping) == null) {
      path.add(mapping.name());
      mapping.runSteps().forEach(step -> visit(calledBy(step)));
      path.remove(path.size() - 1);
    }
  }

  private Mapping calledBy(RunStep step) {
    String name = step.mapping();
    if (path.contains(name)) {
      throw step.origin()
          .at("run")
          .invalid(
              "'run' makes a cycle: %s runs %s. Remove one of these steps."
                  .formatted(
                      String.join(" runs ", path.subList(path.indexOf(name), path.size())), name));
    }
    if (!folder.mappingNames().contains(name)) {
      throw step.origin()
          .at("run")
          .invalid(
              "There is no mapping '%s'. %s"
                  .formatted(name, Suggestions.suggest(name, folder.mappingNames())));
    }
    Mapping called = folder.mapping(name);
    for (String given : step.params().keySet()) {
      if (!called.params().containsKey(given)) {
        throw step.origin()
            .at("params", given)
            .invalid(
                "Mapping '%s' has no parameter '%s'. %s"
                    .formatted(name, given, Suggestions.suggest(given, called.params().keySet())));
      }
    }
    called
        .params()
        .forEach(
            (parameter, declared) -> {
              if (declared.defaultValue() == null && !step.params().containsKey(parameter)) {
                throw step.origin()
                    .at("params")
                    .invalid(
                        "Mapping '%1$s' needs the parameter '%2$s', which has no default. Give it under 'params', as a value or as %2$s: \"{:%2$s}\"."
                            .formatted(name, parameter));
              }
            });
    return called;
  }
}
