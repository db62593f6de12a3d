package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Suggestions;
import io.sluice.spi.yaml.Value;
import java.util.List;
import java.util.ServiceLoader;

/** The strategies that there are. */
public final class Strategies {
  private static final String USUAL = "control_append";
  private static final List<Strategy.Reader> READERS =
      ServiceLoader.load(Strategy.Reader.class, Strategies.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private Strategies() {}

  public static List<String> keywords() {
    return READERS.stream().map(Strategy.Reader::keyword).toList();
  }

  /** The keys of a step that belong to one of them. */
  static List<String> keys() {
    return READERS.stream().flatMap(reader -> reader.keys().stream()).toList();
  }

  static Strategy read(Section step) {
    String keyword = step.or("strategy", Value::text, USUAL);
    if (!keywords().contains(keyword)) {
      throw step.required("strategy")
          .invalid(
              "cannot be '%s'. %s".formatted(keyword, Suggestions.suggest(keyword, keywords())));
    }
    Strategy.Reader chosen = READERS.get(keywords().indexOf(keyword));
    for (Strategy.Reader other : READERS) {
      if (!other.equals(chosen)) {
        step.refuse(
            other.keys(), "'strategy: %s', only to '%s'".formatted(keyword, other.keyword()));
      }
    }
    return chosen.read(step);
  }
}
