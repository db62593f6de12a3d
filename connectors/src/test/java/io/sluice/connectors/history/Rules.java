package io.sluice.connectors.history;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a history's mapping makes of one row, given the tables that it reads. */
final class Rules {
  private final Set<Option> options;
  private final Set<Integer> stores = new HashSet<>(Set.of(1));
  private final List<Event.Name> names = new ArrayList<>(Event.Name.FIRST);

  Rules(Set<Option> options) {
    this.options = options;
  }

  Set<Option> options() {
    return options;
  }

  Set<Integer> stores() {
    return stores;
  }

  void add(Event.Name name) {
    if (names.stream().noneMatch(known -> known.name().equals(name.name()))) {
      names.add(name);
    }
  }

  boolean has(Option option) {
    return options.contains(option);
  }

  /** The row with the id that the lookup gives it on its own day. */
  Row mapped(Arrival row) {
    String id = row.values().id();
    if (!has(Option.LOOKUP) || id == null) {
      return row.values();
    }
    return row.values()
        .with(
            "id",
            names.stream()
                .filter(
                    name ->
                        name.name().equals(id) && (!has(Option.DAY) || name.since() <= row.day()))
                .map(name -> Integer.toString(name.id()))
                .findFirst()
                .orElse(Row.MISSED + id));
  }

  /** A filtered row's lookup gives it a key only in a step that needs all keys. */
  @Nullable Integer key(Arrival row) {
    boolean needed = !filters(row) || has(Option.DELETE_MISSING) || has(Option.CLEAR_TARGET);
    return has(Option.KEYLESS) || (has(Option.LOOKUP) && !needed) ? null : mapped(row).key();
  }

  boolean misses(Arrival row) {
    return Objects.toString(mapped(row).id()).startsWith(Row.MISSED);
  }

  boolean filters(Arrival row) {
    String op = row.values().op();
    return has(Option.FILTER)
        && ("F".equals(op) || (Option.filtersByDay(options) && ("F" + row.day()).equals(op)));
  }

  /** No row of a keyless append takes the place of another. */
  boolean recognisesRows() {
    return !has(Option.KEYLESS) || has(Option.CLEAR_TARGET);
  }

  /** Whether two rows agree in all that the step uses. */
  boolean areAlike(Row one, Row other) {
    return withUnusedOf(other, one).equals(other);
  }

  Row withUnusedOf(Row donor, Row row) {
    Row merged = row;
    if (!has(Option.FILTER) && !has(Option.DELETE_WHEN)) {
      merged = merged.with("op", Objects.toString(donor.op(), ""));
    }
    // A file's seq has a declared type, which can reject the row.
    if (has(Option.TABLE_SOURCE) && !has(Option.ORDER_BY)) {
      merged = merged.with("seq", Integer.toString(donor.seq()));
    }
    return merged;
  }
}
