package io.sluice.core.plan;

import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a step tells which rows load together or not at all.
 *
 * @param columns the input columns of {@code errors.unit}
 * @param key SQL over a transformed row: their values as text, or null if it has none of them
 * @param leads whether they are a line's first fields, which no stray separator can have shifted
 */
public record Unit(List<String> columns, String key, boolean leads) {
  /** The column in which mapped and judged rows have their {@link #key}. */
  public static final String COLUMN = "sl_unit";

  /**
   * Values compare as the target column that takes them does. One that does not fit stands for
   * itself.
   */
  static @Nullable Unit plan(Planning planning, InputScope inputs, Transform transform) {
    LoadStep step = planning.step();
    if (step.errors().unit().isEmpty()) {
      return null;
    }
    // Stored keys must not depend on where the source has its columns.
    List<Integer> columns =
        step.errors().unit().stream()
            .map(name -> inputs.require(name, step.origin().at("errors", "unit"), "unit"))
            .distinct()
            .sorted(Comparator.comparing(column -> InputNames.normal(inputs.name(column))))
            .toList();
    List<String> parts = new ArrayList<>();
    for (int column : columns) {
      InputScope.Value value =
          transform.filled().stream()
              .filter(filled -> filled.direct() && filled.inputs().contains(column))
              .findFirst()
              .map(filled -> inputs.stored(column, filled.column().type()))
              .orElseGet(() -> inputs.value(column));
      parts.add(
          "nullif(coalesce(%s, %s), '')"
              .formatted(
                  planning.conversions().asKeyText(value.sql(), value.type()),
                  inputs.arrived(column)));
    }
    return new Unit(
        inputs.names(columns),
        Sql.when(
            Sql.or(parts.stream().map(part -> part + " is not null").toList()),
            planning.texts().key(parts)),
        transform.takesBadRows()
            || (step.source() instanceof Source.File
                && columns.stream().allMatch(column -> column < columns.size())));
  }
}
