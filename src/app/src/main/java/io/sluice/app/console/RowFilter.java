package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.spi.yaml.Suggestions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;

/** Which error rows a request means, in the terms of {@code sluice errors list}. */
record RowFilter(
    @Nullable String step,
    @Nullable String check,
    @Nullable String kind,
    @Nullable String run,
    @Nullable String state,
    @Nullable List<String> where) {
  private static final List<String> NAMES =
      List.of("step", "check", "kind", "run", "state", "where");

  /**
   * Reads a query. Spring's own binding would split a value at its commas.
   *
   * @param others the names that the query may have besides
   */
  static RowFilter of(MultiValueMap<String, String> query, String... others) {
    List<String> known = Stream.concat(NAMES.stream(), Stream.of(others)).toList();
    for (String name : query.keySet()) {
      if (!known.contains(name)) {
        throw SluiceException.invalid(
            "There is no parameter '%s'. %s".formatted(name, Suggestions.suggest(name, known)));
      }
    }
    return new RowFilter(
        query.getFirst("step"),
        query.getFirst("check"),
        query.getFirst("kind"),
        query.getFirst("run"),
        query.getFirst("state"),
        query.get("where"));
  }

  /** For reading, where a run's traced rows count too. */
  Selection toRead() {
    return selection(Selection.states(state, run));
  }

  Selection toEdit() {
    return selection(Selection.statesToEdit(state));
  }

  private Selection selection(Set<ErrorState> states) {
    List<String> pairs = where == null ? List.of() : where.stream().map(String::valueOf).toList();
    return new Selection(states, List.of(), step, run, check, kind, Selection.pairs(pairs));
  }
}
