package io.sluice.core.source;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Tells a text column of numbers or dates, which must not be ordered as text, from real text. */
public final class UntypedValues {
  private static final int SAMPLE = 10_000;

  /** One value in this many may be junk in a column of numbers. */
  private static final int JUNK = 10;

  private static final int LONGEST = 100;
  private static final Pattern NO_VALUE = Pattern.compile("(?i)|-+|[?]|#?n/?a|nan|null|none|\\\\N");

  private UntypedValues() {}

  /**
   * Stops where a column that is ordered as text, and feeds no target column, has numbers or dates.
   *
   * @param text the column's SQL
   * @param rows what follows {@code from}, with a {@code where}
   */
  public static void requireText(Session session, String name, String text, String rows) {
    List<String> values =
        session
            .list(
                "select substr(%1$s, 1, %2$d) from %3$s and %1$s is not null limit %4$d"
                    .formatted(text, LONGEST, rows, SAMPLE),
                row -> Values.trim(row.getString(1)))
            .stream()
            .filter(value -> !NO_VALUE.matcher(value).matches())
            .toList();
    List<String> typed = values.stream().filter(UntypedValues::isNumberOrDate).toList();
    if (!typed.isEmpty() && (values.size() - typed.size()) * JUNK <= values.size()) {
      throw SluiceException.failed(
          "'%s' has numbers or dates, such as '%s', but no type, and feeds no target column that has one. It would be ordered by its spelling, with 100 before 9. %s"
              .formatted(name, typed.get(0), remedy(List.of(name))));
    }
  }

  /**
   * Of the types of two target columns that one column feeds, the one that keeps more of its order.
   */
  public static SqlType finer(SqlType first, SqlType other) {
    boolean coarser =
        switch (first.kind()) {
          case TEXT -> true;
          case INTEGER ->
              other.kind().isNumber()
                  && (other.kind() != first.kind() || other.size() > first.size());
          case DATE -> other.kind().hasDate();
          default -> other.kind() == first.kind() && other.scale() > first.scale();
        };
    return coarser ? other : first;
  }

  /** What to do about columns that are ordered without a type. */
  public static String remedy(Collection<String> names) {
    return "Give %s a type under the file's 'types' (text, if that is meant), or cast it in the SQL."
        .formatted(Names.quoted(names));
  }

  private static boolean isNumberOrDate(String value) {
    return DecimalMark.POINT.plain(value) != null
        || DecimalMark.COMMA.plain(value) != null
        || DateScanner.date(value) != null
        || DateScanner.time(value) != null;
  }
}
