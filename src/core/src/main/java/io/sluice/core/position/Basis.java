package io.sluice.core.position;

import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.mapping.InputParameters;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.sql.Lexicon;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a position was taken over. It says nothing about the rows of anything else.
 *
 * @param connection of the source; empty for the target's own, and for files
 * @param table the source's, as written
 * @param selection the source's query, or the sheets of its files
 * @param target as written
 * @param parameters the values of those that the source and the filter use, or that {@code per}
 *     names
 */
public record Basis(
    String connection,
    @Nullable String table,
    String selection,
    String target,
    String filter,
    Map<String, String> parameters) {

  static String filterOf(LoadStep step) {
    return Mentions.plain(Objects.requireNonNullElse(step.filter(), ""));
  }

  static Map<String, String> parametersOf(
      Mapping mapping, LoadStep step, RunDefinition run, @Nullable List<String> per) {
    Set<String> names = new TreeSet<>(InputParameters.of(mapping, step, Lexicon.STANDARD));
    // The source may be a database of another kind.
    names.addAll(InputParameters.of(mapping, step, Lexicon.MYSQL));
    names.addAll(Objects.requireNonNullElse(per, List.of()));
    Map<String, String> values = new TreeMap<>();
    run.request()
        .parameters()
        .forEach((name, value) -> values.put(name, String.valueOf(value.text())));
    values.keySet().retainAll(names);
    return values;
  }

  /** As in {@code region=EU, day=2024-02-29}. */
  static String shown(Map<String, String> parameters) {
    return parameters.isEmpty()
        ? "no parameters"
        : new TreeMap<>(parameters)
            .entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
  }
}
