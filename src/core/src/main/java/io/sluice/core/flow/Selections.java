package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.input.values.InputNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The columns of a node's output, as they are gathered. */
final class Selections {
  private final List<String> names = new ArrayList<>();
  private final List<String> expressions = new ArrayList<>();

  /** Two columns that one node sets are two, however alike their names. */
  private final Set<String> assigned = new HashSet<>();

  boolean has(String name) {
    return indexOf(name) >= 0;
  }

  Selections add(String name, String sql) {
    if (has(name)) {
      throw SluiceException.invalid(
          "Its output would have two columns named '" + name + "'. Rename one.");
    }
    names.add(name);
    expressions.add(sql);
    return this;
  }

  /** Adds a column, or replaces the one of that name. */
  Selections put(String name, String sql) {
    int index =
        has(name)
            ? indexOf(name)
            : InputNames.find(names, Function.identity(), name)
                .filter(found -> !assigned.contains(found))
                .map(names::indexOf)
                .orElse(-1);
    assigned.add(index < 0 ? name : names.get(index));
    if (index < 0) {
      return add(name, sql);
    }
    expressions.set(index, sql);
    return this;
  }

  /** The query, with rows numbered in {@code order}. */
  Select numbered(String order, String from) {
    return at("row_number() over (order by " + order + ")", from);
  }

  /** The query, with {@code position} as each row's number. */
  Select at(String position, String from) {
    String items =
        IntStream.range(0, names.size())
            .mapToObj(index -> expressions.get(index) + " as " + Relation.physical(index) + ", ")
            .collect(Collectors.joining());
    return new Select(List.copyOf(names), "select " + items + position + " as sl_row from " + from);
  }

  private int indexOf(String name) {
    return names.stream().map(InputNames::normal).toList().indexOf(InputNames.normal(name));
  }
}
