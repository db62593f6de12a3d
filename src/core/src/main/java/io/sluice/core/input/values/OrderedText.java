package io.sluice.core.input.values;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Values that are ordered as text for want of a type, which is wrong for numbers and dates.
 *
 * @param column the name of the column that they come from
 * @param values the SQL for them
 * @param reworked whether the user's SQL makes them of the column, and may have given them one
 *     width
 */
public record OrderedText(String column, List<String> values, boolean reworked) {
  private static final int SAMPLE = 10_000;

  /** One value in this many may be junk in a column of numbers. */
  private static final int JUNK = 10;

  private static final int LONGEST = 100;
  private static final Pattern NO_VALUE = Pattern.compile("(?i)|-+|[?]|#?n/?a|nan|null|none|\\\\N");
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");
  private static final Pattern LARGEST_UNIT_FIRST =
      Pattern.compile("([0-9]{4}[-/][0-9]{2}|[0-9]{2}:[0-9]{2})[-/:. T0-9]*");

  public OrderedText(String column, String value) {
    this(column, List.of(value), false);
  }

  /**
   * Stops where they are numbers or dates.
   *
   * @param rows what follows {@code from}, with a {@code where}
   */
  public void requireRealText(Session session, String rows) {
    List<String> sample =
        values.stream()
            .flatMap(value -> sample(session, value, rows).stream())
            .filter(value -> !NO_VALUE.matcher(value).matches())
            .toList();
    List<String> typed = sample.stream().filter(OrderedText::isNumberOrDate).toList();
    if (typed.isEmpty()
        || (sample.size() - typed.size()) * JUNK > sample.size()
        || (reworked && sortAsText(typed))) {
      return;
    }
    String fault =
        reworked
            ? "The SQL makes numbers or dates of '%s', such as '%s', that have no type. They would be ordered by their spelling, with 100 before 9. %s"
            : "'%s' has numbers or dates, such as '%s', but no type, and feeds no target column that has one. It would be ordered by its spelling, with 100 before 9. %s";
    throw SluiceException.failed(
        fault.formatted(column, typed.get(0), UntypedValues.remedy(List.of(column))));
  }

  private static List<String> sample(Session session, String value, String rows) {
    return session.list(
        "select substr(%1$s, 1, %2$d) from %3$s and %1$s is not null limit %4$d"
            .formatted(value, LONGEST, rows, SAMPLE),
        row -> Values.trim(row.getString(1)));
  }

  /** As do the years that are cut out of dates, or the first digits of postal codes. */
  private static boolean sortAsText(List<String> typed) {
    int width = typed.get(0).length();
    return typed.stream().allMatch(LARGEST_UNIT_FIRST.asMatchPredicate())
        || typed.stream()
            .allMatch(value -> value.length() == width && DIGITS.matcher(value).matches());
  }

  private static boolean isNumberOrDate(String value) {
    return DecimalMark.POINT.plain(value) != null
        || DecimalMark.COMMA.plain(value) != null
        || DateScanner.date(value) != null
        || DateScanner.time(value) != null;
  }
}
