package io.sluice.bpmn;

import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Count;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Parameter;
import io.sluice.core.mapping.RunStep;
import io.sluice.core.mapping.Step;
import io.sluice.spi.yaml.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the {@code when} of one step may read. */
final class KnownNames {
  static final List<String> STATUSES = List.of("success", "warning", "error", "skipped");
  static final List<String> FIELDS =
      Stream.concat(Stream.of("status"), Arrays.stream(Count.values()).map(Count::label)).toList();

  private static final Pattern DECIMAL = Pattern.compile("(?i)dec|numeric");

  private final Mapping mapping;
  private final Step step;

  KnownNames(Mapping mapping, Step step) {
    this.mapping = mapping;
    this.step = step;
  }

  SluiceException fault(String message) {
    return step.origin().at("when").invalid("The 'when' of step '" + step.name() + "' " + message);
  }

  /** The type of the value at this path. Refuses a path that leads nowhere. */
  ValueType typeOf(List<String> path) {
    return switch (path.get(0)) {
      case "steps" -> path.size() == 1 ? ValueType.UNKNOWN : ofStep(path);
      case "params" -> path.size() == 1 ? ValueType.UNKNOWN : ofParameter(path);
      case "pre" -> ofPre(path);
      default -> throw unknown(path, "which is unknown. " + suggestRoot(path.get(0)));
    };
  }

  /** JSON has no dates, and its numbers would round a decimal. */
  boolean travelsAsText(String parameter) {
    Parameter declared = Objects.requireNonNull(mapping.params().get(parameter));
    return ValueType.ofSql(declared.type()).isTemporal()
        || DECIMAL.matcher(declared.type()).lookingAt();
  }

  private String suggestRoot(String name) {
    if (STATUSES.contains(name)) {
      return "For the status, put it in double quotes.";
    } else if (mapping.params().containsKey(name)) {
      return "Did you mean 'params." + name + "'?";
    } else if (stepNames().contains(name)) {
      return "Did you mean 'steps." + name + "'?";
    }
    return Suggestions.suggest(name, List.of("steps", "params", "pre"));
  }

  private ValueType ofStep(List<String> path) {
    String name = path.get(1);
    List<String> names = stepNames();
    List<String> earlier = mapping.order().before(step.name());
    if (!earlier.contains(name)) {
      throw unknown(
          path,
          names.contains(name)
              ? "which is not yet known there. A condition can read only the steps before its own, and none beside it."
              : "but no step before it is named '" + name + "'. " + suggestStep(name, earlier));
    }
    if (path.size() == 2) {
      return ValueType.UNKNOWN;
    }
    if (mapping.step(name) instanceof RunStep && !path.get(2).equals("status")) {
      throw unknown(path, "but a 'run' step has only a 'status'.");
    }
    if (!FIELDS.contains(path.get(2))) {
      throw unknown(
          path,
          "but a step has no '" + path.get(2) + "'. " + Suggestions.suggest(path.get(2), FIELDS));
    }
    return within(path, 3, path.get(2).equals("status") ? ValueType.TEXT : ValueType.NUMBER);
  }

  private static String suggestStep(String name, List<String> earlier) {
    return earlier.stream()
        .filter(candidate -> candidate.startsWith(name + "-"))
        .findFirst()
        .map(candidate -> "FEEL reads a hyphen as a minus sign: write steps.`" + candidate + "`.")
        .orElseGet(() -> Suggestions.suggest(name, earlier));
  }

  private ValueType ofParameter(List<String> path) {
    Parameter parameter = mapping.params().get(path.get(1));
    if (parameter == null) {
      throw unknown(
          path,
          "but the mapping has no parameter '%s'. %s"
              .formatted(path.get(1), Suggestions.suggest(path.get(1), mapping.params().keySet())));
    }
    return within(path, 2, ValueType.ofSql(parameter.type()));
  }

  private ValueType ofPre(List<String> path) {
    if (mapping.pre() == null) {
      throw unknown(path, "but the mapping has no 'pre'. Add one that is a query.");
    }
    if (path.size() == 1 || !path.get(1).equals("result")) {
      throw unknown(path, "which is unknown. Write pre.result.COLUMN.");
    }
    return ValueType.UNKNOWN;
  }

  /** Only dates and times have parts, such as {@code params.since.year}. */
  private ValueType within(List<String> path, int length, ValueType type) {
    if (path.size() == length) {
      return type;
    }
    List<String> parts = type.parts();
    if (!parts.contains(path.get(length))) {
      throw unknown(
          path,
          "but %s has no '%s'. %s"
              .formatted(
                  type.description(),
                  path.get(length),
                  parts.isEmpty() ? "Remove it." : Suggestions.suggest(path.get(length), parts)));
    }
    return ValueType.UNKNOWN;
  }

  private List<String> stepNames() {
    return mapping.steps().stream().map(Step::name).toList();
  }

  private SluiceException unknown(List<String> path, String reason) {
    return fault("reads '" + String.join(".", path) + "', " + reason);
  }
}
