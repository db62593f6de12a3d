package io.sluice.core.input.values;

import static io.sluice.core.database.CanonicalText.UTC;

import io.sluice.core.database.SqlType.Kind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** A date, a time of day or both, with the offset that was written beside it. */
record Moment(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset) {
  private static final int LAST_YEAR = 9999;
  private static final int DATE_LENGTH = "2024-02-29".length();
  private static final int TIME_LENGTH = "08:30:00".length();

  /** Its canonical text as a value of this kind; null if something would be lost or made up. */
  @Nullable String as(Kind kind) {
    if (kind == Kind.TIME) {
      return date == null && offset == null && time != null ? text(time) : null;
    }
    if (date == null || !isInRange(date)) {
      return null;
    }
    if (kind == Kind.DATE) {
      return time == null || time.equals(LocalTime.MIDNIGHT) ? date.toString() : null;
    }
    LocalDateTime utc =
        date.atTime(time == null ? LocalTime.MIDNIGHT : time)
            .minusSeconds(offset == null ? 0 : offset.getTotalSeconds());
    if (!isInRange(utc.toLocalDate())) {
      return null;
    }
    String text = utc.toLocalDate() + " " + text(utc.toLocalTime());
    return kind == Kind.TIMESTAMP ? text : text + UTC;
  }

  /** Whether the text is the canonical text of a value of this kind. */
  static boolean isCanonical(String text, Kind kind) {
    int length = text.length();
    return switch (kind) {
      case DATE -> length == DATE_LENGTH && startsWithDate(text);
      case TIME -> isTime(text, 0, length) || text.equals("24:00:00");
      case TIMESTAMP -> isTimestamp(text, length);
      default -> text.endsWith(UTC) && isTimestamp(text, length - UTC.length());
    };
  }

  static boolean isDate(int year, int month, int day) {
    return year >= 1
        && month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  private static boolean isInRange(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= LAST_YEAR;
  }

  private static String text(LocalTime time) {
    String text = time.toString();
    return text.length() < TIME_LENGTH ? text + ":00" : text;
  }

  private static boolean isTimestamp(String text, int end) {
    return isTime(text, DATE_LENGTH + 1, end)
        && text.charAt(DATE_LENGTH) == ' '
        && startsWithDate(text);
  }

  private static boolean startsWithDate(String text) {
    return text.charAt(4) == '-'
        && text.charAt(7) == '-'
        && isDate(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
  }

  private static boolean isTime(String text, int start, int end) {
    int point = start + TIME_LENGTH;
    return end >= point
        && text.charAt(start + 2) == ':'
        && text.charAt(start + 5) == ':'
        && isBelow(24, number(text, start, start + 2))
        && isBelow(60, number(text, start + 3, start + 5))
        && isBelow(60, number(text, start + 6, point))
        && (end == point
            || (text.charAt(point) == '.'
                && isBelow(9, end - point - 2)
                && number(text, point + 1, end) >= 0));
  }

  private static boolean isBelow(int limit, int value) {
    return value >= 0 && value < limit;
  }

  /** The value of up to nine digits; -1 if one is no digit. */
  private static int number(String text, int start, int end) {
    int value = 0;
    for (int i = start; i < end; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = value * 10 + digit;
    }
    return value;
  }
}
