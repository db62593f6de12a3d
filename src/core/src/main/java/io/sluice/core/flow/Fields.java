package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.input.values.InputNames;
import io.sluice.spi.yaml.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The columns that a query can read, found by name as input columns are, and the SQL of its tags.
 */
record Fields(List<Field> all, Map<Tag, String> tags) {

  Fields(List<Field> all) {
    this(all, Map.of());
  }

  static Fields of(List<Column> columns, IntFunction<String> sql) {
    return new Fields(
        IntStream.range(0, columns.size())
            .mapToObj(
                index ->
                    new Field(
                        columns.get(index).name(), columns.get(index).type(), sql.apply(index)))
            .toList());
  }

  Optional<Field> find(String name) {
    boolean quoted = name.length() > 2 && name.startsWith("\"") && name.endsWith("\"");
    return InputNames.find(all, Field::name, quoted ? name.substring(1, name.length() - 1) : name);
  }

  Field get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "There is no column '"
                        + name
                        + "'. "
                        + Suggestions.suggest(name, all.stream().map(Field::name).toList())));
  }

  List<Field> get(Collection<String> names) {
    return names.stream().map(this::get).toList();
  }

  Fields tagged(List<Tag> carried, Function<Tag, String> sql) {
    return new Fields(all, carried.stream().collect(Collectors.toMap(tag -> tag, sql)));
  }

  Fields without(List<Field> others) {
    return new Fields(all.stream().filter(field -> !others.contains(field)).toList(), tags);
  }

  /** All of them, unchanged. */
  Selections selections() {
    Selections selections = tagsAlone();
    all.forEach(field -> selections.add(field.name(), field.sql()).pass(field.name(), field));
    return selections;
  }

  Selections tagsAlone() {
    Selections selections = new Selections();
    tags.forEach(selections::tag);
    return selections;
  }
}
