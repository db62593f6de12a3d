package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.input.values.InputNames;
import io.sluice.spi.yaml.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The columns that a query can read, found by name as input columns are. */
record Fields(List<Field> all) {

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

  /** All of them, unchanged. */
  Selections selections() {
    Selections selections = new Selections();
    all.forEach(field -> selections.add(field.name(), field.sql()));
    return selections;
  }
}
