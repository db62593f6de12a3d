package io.sluice.core.flow;

import io.sluice.core.Json;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.StoredValues;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of the rows that {@link Reentry} reads, shown as the source once showed it. */
final class StoredTexts implements TextRows {

  /** What a query of such rows selects. */
  static final String COLUMNS = "sl_entry, row_values, spellings, malformed, file_path, file_line";

  private final List<@Nullable String> row;
  private final List<Reading> readings;
  private final Map<String, @Nullable String> values;
  private final List<String> names;

  StoredTexts(List<@Nullable String> row, List<String> columns, List<Reading> readings, @Nullable Seal seal) {
    this.row = row;
    this.readings = readings;
    this.values = Json.readRow(Objects.requireNonNull(row.get(1)));
    if (seal != null) {
      values.replaceAll((column, value) -> seal.open(value));
    }
    Map<String, String> found = InputNames.pair(columns, values.keySet()).partners();
    this.names = columns.stream().map(name -> found.getOrDefault(name, name)).toList();
  }

  long entry() {
    return Long.parseLong(Objects.requireNonNull(row.get(0)));
  }

  @Override
  public boolean next() {
    return false;
  }

  @Override
  public @Nullable String arrived(int column) {
    return values.get(names.get(column));
  }

  @Override
  public @Nullable String converted(int reading) {
    int column = readings.get(reading).column();
    return StoredValues.read(
        arrived(column), readings.get(reading), names.get(column), spellings());
  }

  @Override
  public boolean lacks(int column) {
    return !values.containsKey(names.get(column));
  }

  @Override
  public @Nullable String spellings() {
    return row.get(2);
  }

  @Override
  public @Nullable String malformed() {
    return row.get(3);
  }

  @Override
  public @Nullable String file() {
    return row.get(4);
  }

  @Override
  public long line() {
    return Long.parseLong(Objects.requireNonNullElse(row.get(5), "0"));
  }

  @Override
  public void close() {}
}
