package io.sluice.core.errorstack.edits;

import io.sluice.core.database.Syntax;
import io.sluice.core.input.values.InputNames;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds columns and values in rows that rest as JSON objects. */
public final class Columns {
  /**
   * The characters that one writer of JSON escapes and another does not, or not in the same way.
   */
  private static final Pattern ESCAPED = Pattern.compile("[^ -~]|[\"\\\\/]");

  private Columns() {}

  public static Optional<String> find(Collection<String> columns, String name) {
    return columns.contains(name)
        ? Optional.of(name)
        : InputNames.find(columns, column -> column, name);
  }

  /** Whether the row has all these values. A null stands for null or the empty string. */
  public static boolean match(
      Map<String, @Nullable String> row, Map<String, @Nullable String> wanted) {
    return wanted.entrySet().stream()
        .allMatch(
            value ->
                find(row.keySet(), value.getKey())
                    .filter(column -> orEmpty(row.get(column)).equals(orEmpty(value.getValue())))
                    .isPresent());
  }

  /**
   * A condition that holds wherever the JSON in a column has this string, and for few other rows.
   * It lets the database pass over rows without parsing them; the caller checks those that are
   * left.
   */
  public static String mayHold(Syntax syntax, String column, String text) {
    String sought =
        ESCAPED.matcher(text).find()
            ? ESCAPED.splitAsStream(text).max(Comparator.comparing(String::length)).orElse("")
            : '"' + text + '"';
    return syntax.position(syntax.text(sought), column) + " > 0";
  }

  private static String orEmpty(@Nullable String value) {
    return value == null ? "" : value;
  }
}
