package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code was} says, by present name. An empty list says that something is new.
 *
 * @param mapping null unless stated
 */
public record FormerNames(
    @Nullable List<String> mapping,
    Map<String, List<String>> steps,
    Map<String, List<String>> nodes) {

  public FormerNames {
    steps = Map.copyOf(steps);
    nodes = Map.copyOf(nodes);
  }

  static FormerNames read(String name, Section mapping) {
    Map<String, Value> steps = new HashMap<>();
    for (Value step : mapping.required("steps").items()) {
      entry(step, "name").ifPresent(stepName -> steps.put(stepName.text(), step));
    }
    return new FormerNames(
        mapping.optional("was", was -> names(was, "mapping", Set.of(name))),
        byName(steps, "step"),
        byName(mapping.or("flow", Value::entries, Map.<String, Value>of()), "flow node"));
  }

  /** A step's target in a mapping's text that today's rules may no longer accept as a whole. */
  public static Optional<String> targetIn(String mappingText, String step) {
    return entry(YamlDocument.parse("an earlier run's mapping", mappingText), "steps").stream()
        .flatMap(steps -> steps.items().stream())
        .filter(item -> entry(item, "name").filter(name -> name.text().equals(step)).isPresent())
        .flatMap(item -> entry(item, "target").stream())
        .map(FileTarget::nameOf)
        .findFirst();
  }

  private static Map<String, List<String>> byName(Map<String, Value> items, String kind) {
    Map<String, List<String>> former = new HashMap<>();
    Map<String, String> heirs = new HashMap<>();
    items.forEach(
        (name, item) ->
            entry(item, "was")
                .ifPresent(
                    was -> {
                      former.put(name, names(was, kind, items.keySet()));
                      for (String old : was.each(Value::text)) {
                        String other = heirs.put(old, name);
                        if (other != null) {
                          throw was.invalid(
                              "names '%s' for both '%s' and '%s'. Only one can take its place."
                                  .formatted(old, other, name));
                        }
                      }
                    }));
    return former;
  }

  private static List<String> names(Value was, String kind, Set<String> present) {
    List<String> names = was.each(name -> NameReader.label(name.text(), kind, name.origin()));
    for (String name : names) {
      if (present.contains(name)) {
        throw was.invalid(
            "names '%s', but a %s still has that name. Remove 'was', or rename that %s."
                .formatted(name, kind, kind));
      }
    }
    return names;
  }

  private static Optional<Value> entry(Value map, String key) {
    return Optional.ofNullable(map.entries().get(key)).filter(value -> !value.isNull());
  }
}
