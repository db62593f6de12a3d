package io.sluice.connectors.history;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An input row, with its values as text. Its text form is a line of a CSV file. */
record Row(
    int seq,
    @Nullable String id,
    @Nullable String qty,
    @Nullable String store,
    @Nullable String code,
    @Nullable String op) {

  static final List<String> COLUMNS = List.of("seq", "id", "qty", "store", "code", "op");

  /** Comes before an id for which a lookup has found nothing. */
  static final String MISSED = "?";

  static Row parse(String line) {
    String[] fields = line.split(",", -1);
    return of(column -> fields[COLUMNS.indexOf(column)]);
  }

  static Row of(Function<String, @Nullable String> values) {
    return new Row(
        Integer.parseInt(Objects.requireNonNull(values.apply("seq"))),
        emptyAsNull(values.apply("id")),
        emptyAsNull(values.apply("qty")),
        emptyAsNull(values.apply("store")),
        emptyAsNull(values.apply("code")),
        emptyAsNull(values.apply("op")));
  }

  /** The values in the order of {@link #COLUMNS}, with the empty text for null. */
  List<String> fields() {
    return Stream.of(Integer.toString(seq), id, qty, store, code, op)
        .map(value -> Objects.toString(value, ""))
        .toList();
  }

  Row with(String column, String value) {
    return of(name -> name.equals(column) ? value : fields().get(COLUMNS.indexOf(name)));
  }

  /** The id after conversion, or null if it has none that can be read. */
  @Nullable Integer key() {
    return number(id);
  }

  /** What rows are matched on: the key or, where that cannot be read, the text that feeds it. */
  @Nullable String identity() {
    return key() == null ? id : String.valueOf(key());
  }

  static @Nullable Integer number(@Nullable String text) {
    return text != null && text.matches("\\d+") ? Integer.valueOf(text) : null;
  }

  private static @Nullable String emptyAsNull(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }

  @Override
  public String toString() {
    return String.join(",", fields());
  }
}
