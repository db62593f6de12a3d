package io.sluice.core.input.values;

import io.sluice.core.SluiceException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code date_format}. There is one for a whole file, so it also reads a timestamp whose date has
 * the pattern, and other dates whose parts stand in the same order.
 */
final class DatePattern {
  private static final Pattern QUOTED_OR_YEAR = Pattern.compile("'[^']*'|y+|u+");

  private final DateTimeFormatter formatter;
  private final DateOrder order;
  private final boolean dayBeforeMonth;

  /**
   * Refuses what is no {@code java.time} pattern.
   *
   * @param yearsFrom the first of the hundred years that two digits stand for; null leaves them to
   *     {@code java.time}
   */
  DatePattern(String pattern, @Nullable Integer yearsFrom) {
    try {
      formatter =
          builder(pattern, yearsFrom)
              // Strict parsing takes `yyyy` as a year only when it knows the era.
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw SluiceException.invalid(
          "`date_format` '" + pattern + "' is not a java.time pattern: " + e.getMessage());
    }
    String letters = pattern.replaceAll("'[^']*'", "").replace('u', 'y').replace('L', 'M');
    int day = letters.indexOf('d');
    int month = letters.indexOf('M');
    int year = letters.indexOf('y');
    boolean yearFirst = year >= 0 && year < day;
    if (day < 0 || month < 0 || yearFirst || letters.contains("MMM")) {
      order = DateOrder.UNSETTLED;
    } else {
      order = day < month ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST;
    }
    dayBeforeMonth = yearFirst && day < month;
  }

  private static DateTimeFormatterBuilder builder(String pattern, @Nullable Integer yearsFrom) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    Matcher piece = QUOTED_OR_YEAR.matcher(pattern);
    int appended = 0;
    while (yearsFrom != null && piece.find()) {
      String letters = piece.group();
      if (!letters.startsWith("'") && letters.length() <= 2) {
        // A single `y` also takes four digits.
        builder
            .appendPattern(pattern.substring(appended, piece.start()))
            .appendValueReduced(ChronoField.YEAR, 2, letters.length() == 2 ? 2 : 4, yearsFrom);
        appended = piece.end();
      }
    }
    return builder.appendPattern(pattern.substring(appended));
  }

  /** Whether a text in standard spelling would mean another day in this pattern. */
  boolean contradictsStandard() {
    return dayBeforeMonth;
  }

  /** The order for dates that differ from the pattern in padding or separators. */
  DateOrder order() {
    return order;
  }

  @Nullable Moment read(String text) {
    try {
      ParsePosition end = new ParsePosition(0);
      if (formatter.parseUnresolved(text, end) == null) {
        return null;
      }
      Moment moment = moment(formatter.parse(text, new ParsePosition(0)));
      String rest = text.substring(end.getIndex());
      if (moment == null || rest.isEmpty()) {
        return moment;
      }
      boolean timeMayFollow =
          moment.time() == null && (rest.startsWith(" ") || rest.startsWith("T"));
      Moment time = timeMayFollow ? DateScanner.time(Values.trim(rest.substring(1))) : null;
      return time == null ? null : new Moment(moment.date(), time.time(), time.offset());
    } catch (DateTimeException | ArithmeticException noSuchDay) {
      return null;
    }
  }

  private static @Nullable Moment moment(TemporalAccessor parsed) {
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    // A pattern with `hh` and no `a` leaves the time open, which must not pass for midnight.
    if (time == null
        && Arrays.stream(ChronoField.values())
            .anyMatch(field -> field.isTimeBased() && parsed.isSupported(field))) {
      return null;
    }
    ZoneOffset offset = parsed.query(TemporalQueries.offset());
    ZoneId zone = parsed.query(TemporalQueries.zoneId());
    if (offset == null && zone != null && date != null && time != null) {
      offset = ZonedDateTime.from(parsed).getOffset();
    }
    return new Moment(date, time, offset);
  }
}
