package io.sluice.core.plan;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.Duplicates;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides what fills each target column, and which of them are the update key. */
final class Assignments {

  /** A target column with its input column, or else its expression. */
  record Assignment(
      TableColumn column, Optional<Integer> input, String expression, Origin origin) {}

  private Assignments() {}

  /** The expressions of {@code columns}, by the exact name of their target column. */
  static Map<String, Map.Entry<String, String>> written(LoadStep step, TableShape target) {
    Map<String, Map.Entry<String, String>> written = new HashMap<>();
    for (Map.Entry<String, String> entry : step.columns().entrySet()) {
      Origin origin = step.origin().at("columns", entry.getKey());
      TableColumn column = Planning.column(target, entry.getKey(), origin, "columns");
      if (column.fill() == TableColumn.Fill.COMPUTED) {
        throw origin.invalid(
            "columns: the database computes '%s' itself. Remove it here.".formatted(column.name()));
      }
      if (written.put(column.name(), entry) != null) {
        throw origin.invalid("columns: '%s' is given twice. Remove one.".formatted(column.name()));
      }
    }
    return written;
  }

  /** The input column that has the name of each target column. */
  static InputNames.Pairs namesakes(TableShape target, List<Column> inputs) {
    return InputNames.pair(
        target.columns().stream().map(TableColumn::name).toList(),
        inputs.stream().map(Column::name).toList());
  }

  static List<Assignment> of(
      LoadStep step,
      TableShape target,
      SourceShape source,
      InputScope inputs,
      Expressions expressions) {
    Map<String, Map.Entry<String, String>> written = written(step, target);
    InputNames.Pairs pairs = namesakes(target, source.columns());
    List<Assignment> assignments = new ArrayList<>();
    List<String> unfilled = new ArrayList<>();
    for (TableColumn column : target.columns()) {
      Map.Entry<String, String> entry = written.get(column.name());

      Optional<Integer> namesake =
          Optional.ofNullable(pairs.partners().get(column.name())).flatMap(inputs::find);
      if (entry != null) {
        Origin origin = step.origin().at("columns", entry.getKey());
        requireTime(step, entry, source, inputs);
        assignments.add(
            new Assignment(
                column, expressions.onlyInput(entry.getValue(), origin), entry.getValue(), origin));
      } else if (namesake.isPresent() && column.fill() != TableColumn.Fill.COMPUTED) {
        assignments.add(
            new Assignment(column, namesake, inputs.name(namesake.get()), step.origin()));
      } else if (pairs.doubts().containsKey(column.name())
          && column.fill() != TableColumn.Fill.COMPUTED) {
        throw step.origin()
            .invalid(
                "It is unclear what fills '%s', because %s have the same letters and digits. Give it its input column, or null, under 'columns'."
                    .formatted(
                        column.name(), InputNames.quoted(pairs.doubts().get(column.name()))));
      } else if (column.isMandatory()) {
        unfilled.add(column.name());
      }
    }
    String offered = Sql.list(source.columns().stream().map(Column::name).toList());
    if (!unfilled.isEmpty()) {
      throw SluiceException.failed(
          "Nothing fills %s, which is NOT NULL in %s and has no default. Add it to the source, or give it an expression under 'columns'. The source has: %s"
              .formatted(Sql.list(unfilled), target.name(), offered));
    }
    if (assignments.isEmpty()) {
      throw SluiceException.failed(
          "No column of %s has the name of a column of the source (%s). Check the header, or map them under 'columns'"
              .formatted(target.name(), offered));
    }
    return assignments;
  }

  /** The user has not written this entry of {@code columns}, so a fault must not point there. */
  private static void requireTime(
      LoadStep step, Map.Entry<String, String> entry, SourceShape source, InputScope inputs) {
    String name = entry.getValue();
    boolean isTime =
        step.strategy().time().filter(time -> time.column().equals(entry.getKey())).isPresent();
    if (isTime && !name.startsWith(":") && inputs.find(name).isEmpty()) {
      throw step.origin()
          .at(step.strategy().keyword(), "at")
          .invalid(
              "at: the source has no column '%s'. %s"
                  .formatted(
                      name,
                      Suggestions.suggest(
                          name, source.columns().stream().map(Column::name).toList())));
    }
  }

  static List<String> key(LoadStep step, TableShape target, List<Assignment> assignments) {
    List<String> assigned =
        assignments.stream().map(assignment -> assignment.column().name()).toList();
    Origin origin = step.origin().at("key");
    List<String> key = Planning.columnNames(target, step.key(), origin, "key");
    for (String column : key) {
      if (!assigned.contains(column)) {
        throw origin.invalid(
            "key: nothing fills '%s'. Add it to the source, or give it an expression under 'columns'."
                .formatted(column));
      }
    }
    if (key.isEmpty() && assigned.containsAll(target.primaryKey())) {
      key = target.primaryKey();
    }
    boolean matches = step.strategy().matchesByKey();
    if (key.isEmpty() && (matches || step.duplicates() == Duplicates.LAST)) {
      throw step.origin()
          .at(matches ? "strategy" : "duplicates")
          .invalid(
              "%s needs an update key, but %s. Name the columns that identify a row under 'key'."
                  .formatted(
                      matches ? step.strategy().keyword() : "duplicates: last",
                      target.primaryKey().isEmpty()
                          ? target.name() + " has no primary key"
                          : "the source does not fill the primary key (%s)"
                              .formatted(Sql.list(target.primaryKey()))));
    }
    return key;
  }
}
