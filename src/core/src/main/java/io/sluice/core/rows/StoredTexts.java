package io.sluice.core.rows;

import io.sluice.core.input.TextRow;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.StoredValues;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows rows that rest as JSON, one after another, as their source once showed them. Their values
 * are matched to the present columns by name.
 */
public final class StoredTexts implements TextRow {
  /** Where a query gives the JSON: after the origin, in the order of {@link SystemColumn}. */
  public static final int VALUES = SystemColumn.DOUBT.position();

  private final List<String> columns;
  private final List<Reading> readings;
  private final boolean converts;
  private List<@Nullable String> stored = List.of();
  private Map<String, @Nullable String> values = Map.of();
  private Set<String> lastKeys = Set.of();
  private List<String> names = List.of();

  /** Unless it {@code converts}, the values are canonical texts already. */
  public StoredTexts(List<String> columns, List<Reading> readings, boolean converts) {
    this.columns = columns;
    this.readings = readings;
    this.converts = converts;
  }

  /** Moves to a row of the query, which has these values. */
  public StoredTexts at(List<@Nullable String> row, Map<String, @Nullable String> itsValues) {
    stored = row;
    values = itsValues;
    // Rows that follow each other mostly have the same names.
    if (names.isEmpty() || !values.keySet().equals(lastKeys)) {
      Map<String, String> found = InputNames.pair(columns, values.keySet()).partners();
      lastKeys = Set.copyOf(values.keySet());
      names = columns.stream().map(name -> found.getOrDefault(name, name)).toList();
    }
    return this;
  }

  @Override
  public @Nullable String arrived(int column) {
    return values.get(names.get(column));
  }

  @Override
  public @Nullable String converted(int index) {
    Reading reading = readings.get(index);
    String text = arrived(reading.column());
    return converts
        ? StoredValues.read(text, reading, names.get(reading.column()), spellings())
        : text;
  }

  @Override
  public boolean lacks(int column) {
    return !values.containsKey(names.get(column));
  }

  @Override
  public @Nullable String spellings() {
    return stored.get(SystemColumn.SPELLINGS.position());
  }

  @Override
  public @Nullable String malformed() {
    return stored.get(SystemColumn.MALFORMED.position());
  }

  @Override
  public @Nullable String file() {
    return stored.get(SystemColumn.FILE.position());
  }

  @Override
  public long line() {
    return Long.parseLong(
        Objects.requireNonNullElse(stored.get(SystemColumn.LINE.position()), "0"));
  }
}
