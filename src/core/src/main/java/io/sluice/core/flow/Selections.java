package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The columns of a node's output, as they are gathered. */
final class Selections {
  private final List<String> names = new ArrayList<>();
  private final List<String> expressions = new ArrayList<>();
  private final Map<Tag, String> tags = new EnumMap<>(Tag.class);
  private final Map<String, String> passed = new HashMap<>();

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
    passed.remove(names.get(index));
    return this;
  }

  /**
   * Notes that a column has the value of one of the leading input's, so that a bad row keeps it.
   */
  Selections pass(String name, Field input) {
    if (has(name)) {
      passed.put(names.get(indexOf(name)), input.name());
    }
    return this;
  }

  Selections tag(Tag tag, String sql) {
    tags.put(tag, sql);
    return this;
  }

  Selections untag(Tag tag) {
    tags.remove(tag);
    return this;
  }

  /** The query, with rows numbered in {@code order}. */
  Select numbered(String order, String from) {
    return at("row_number() over (order by " + order + ")", from);
  }

  /** The query, with {@code position} as each row's number. */
  Select at(String position, String from) {
    List<String> items = new ArrayList<>();
    expressions.forEach(sql -> items.add(sql + " as " + Relation.physical(items.size())));
    items.add(position + " as sl_row");
    tags.forEach((tag, sql) -> items.add(sql + " as " + tag.column()));
    String query = "select " + Sql.list(items) + " from " + from;
    return new Select(
        List.copyOf(names), List.copyOf(tags.keySet()), Map.copyOf(passed), query, null);
  }

  private int indexOf(String name) {
    return names.stream().map(InputNames::normal).toList().indexOf(InputNames.normal(name));
  }
}
