package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A run keeps a document's reference as a parameter, so that it is there again after a kill or an
 * error.
 */
final class DocumentParameters {
  private DocumentParameters() {}

  static Stream<Source.File> sourcesOf(List<Step> steps) {
    return steps.stream()
        .flatMap(step -> step instanceof LoadStep load ? load.source().files() : Stream.empty())
        .filter(Source.File::isDocument);
  }

  /**
   * The declared parameters, and one for each document. Only one that may be missing has a default.
   */
  static Map<String, Parameter> addedTo(
      Map<String, Parameter> declared, List<Step> steps, Origin mapping) {
    Map<String, Parameter> all = new LinkedHashMap<>(declared);
    sourcesOf(steps)
        .forEach(
            source -> {
              String name = source.path();
              if (declared.containsKey(name) || name.equalsIgnoreCase("run_id")) {
                throw mapping
                    .at("params", name)
                    .invalid(
                        "'%s' names both a document and a parameter. Rename one.".formatted(name));
              }
              if (source.ifMissing() == Source.IfMissing.SKIP) {
                all.putIfAbsent(name, new Parameter("text", "[]"));
              } else {
                all.put(name, new Parameter("text", null));
              }
            });
    return all;
  }
}
