package io.sluice.core.input.values;

import io.sluice.core.input.values.WrittenDate.Form;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in the ways that people and programs commonly write them. */
final class DateScanner {
  private static final String SEPARATORS = "-/., \u00a0\u202f";
  private static final List<String> ORDINALS = List.of("st", "nd", "rd", "th", "er");
  private static final int COMPACT_DATE_DIGITS = 8;
  private static final int EARLIEST_COMPACT_YEAR = 1800;
  private static final int LONGEST = 80;

  private final String text;
  private int position;
  private @Nullable LocalTime time;
  private @Nullable ZoneOffset offset;

  /** One of a date's three parts: a number, or a month's name, which has no digits. */
  private record Part(int value, int digits) {
    boolean isWord() {
      return digits == 0;
    }

    boolean isShort() {
      return digits == 1 || digits == 2;
    }
  }

  private DateScanner(String text) {
    this.text = text;
  }

  /** The date, with any time after it, that is the whole of a trimmed text; else null. */
  static @Nullable WrittenDate date(String text) {
    boolean possible = text.length() <= LONGEST && hasDigit(text);
    return possible ? new DateScanner(text).scanDate() : null;
  }

  /** The time of day that is the whole of a trimmed text; else null. */
  static @Nullable Moment time(String text) {
    DateScanner scanner = new DateScanner(text);
    return scanner.scanTime() ? new Moment(null, scanner.time, scanner.offset) : null;
  }

  private static boolean hasDigit(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (isDigit(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  private @Nullable WrittenDate scanDate() {
    if (digitsAhead() >= COMPACT_DATE_DIGITS) {
      int year = number(4);
      return year < EARLIEST_COMPACT_YEAR ? null : finish(Form.EVIDENT, year, number(2), number(2));
    }
    String weekday = word();
    if (!weekday.isEmpty() && MonthNames.isWeekday(weekday)) {
      separator();
    } else {
      position = 0;
    }
    Part first = part();
    String firstSeparator = separator();
    Part second = part();
    String secondSeparator = separator();
    Part third = part();
    if (first == null || second == null || third == null || third.isWord()) {
      return null;
    }
    if (!first.isWord() && !second.isWord() && !firstSeparator.equals(secondSeparator)) {
      return null;
    }
    if (first.digits() == 4) {
      return second.digits() <= 2 && third.isShort()
          ? finish(Form.EVIDENT, first.value(), second.value(), third.value())
          : null;
    }
    if (first.digits() > 2 || second.digits() > 2 || (first.isWord() && second.isWord())) {
      return null;
    }
    if (third.digits() != 4) {
      return third.digits() == 2 ? finish(Form.SHORT_YEAR, 0, 0, 0) : null;
    }
    if (second.isWord()) {
      return finish(Form.EVIDENT, third.value(), second.value(), first.value());
    }
    Form numeric = firstSeparator.startsWith(".") ? Form.DOTTED : Form.YEAR_LAST;
    return finish(
        first.isWord() ? Form.EVIDENT : numeric, third.value(), first.value(), second.value());
  }

  private @Nullable WrittenDate finish(Form form, int year, int first, int second) {
    if (position < text.length()) {
      if (!take("T")) {
        take(",");
        spaces();
      }
      if (!scanTime()) {
        return null;
      }
    }
    return new WrittenDate(form, year, first, second, time, offset);
  }

  private @Nullable Part part() {
    int digits = digitsAhead();
    if (digits == 0) {
      String word = word();
      int month = word.isEmpty() ? 0 : MonthNames.month(word);
      return month == 0 ? null : new Part(month, 0);
    }
    if (digits > 4) {
      return null;
    }
    Part part = new Part(number(digits), digits);
    if (Character.isLetter(peek())) {
      for (String ordinal : ORDINALS) {
        if (take(ordinal)) {
          break;
        }
      }
    }
    return part;
  }

  private boolean scanTime() {
    int digits = digitsAhead();
    boolean compact = digits == 6 && position > 0;
    if (!compact && digits != 1 && digits != 2) {
      return false;
    }
    int hour = number(compact ? 2 : digits);
    int minute = compact || take(":") ? twoDigits() : -1;
    boolean hasSeconds = compact || take(":");
    int second = hasSeconds ? twoDigits() : 0;
    int nanos = hasSeconds && (take(".") || take(",")) ? nanos() : 0;
    spaces();
    boolean afternoon = take("PM");
    if (afternoon || take("AM")) {
      if (hour < 1 || hour > 12) {
        return false;
      }
      hour = hour % 12 + (afternoon ? 12 : 0);
      spaces();
    }
    if (hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59 || nanos < 0) {
      return false;
    }
    time = LocalTime.of(hour, minute, second, nanos);
    return scanOffset() && position == text.length();
  }

  private boolean scanOffset() {
    if (take("Z") || take("UTC") || take("GMT")) {
      offset = ZoneOffset.UTC;
    }
    boolean west = take("-");
    if (!west && !take("+")) {
      return true;
    }
    int hours = digitsAhead() == 1 ? number(1) : twoDigits();
    int minutes = take(":") || digitsAhead() > 0 ? twoDigits() : 0;
    int seconds = take(":") ? twoDigits() : 0;
    if (hours < 0 || hours > 17 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 59) {
      return false;
    }
    offset = ZoneOffset.ofTotalSeconds((hours * 3600 + minutes * 60 + seconds) * (west ? -1 : 1));
    return true;
  }

  private int nanos() {
    int digits = digitsAhead();
    int end = position + digits;
    int nanos = number(Math.min(digits, 9));
    for (int i = digits; i < 9; i++) {
      nanos *= 10;
    }
    position = end;
    return digits == 0 ? -1 : nanos;
  }

  private int twoDigits() {
    return digitsAhead() < 2 ? -1 : number(2);
  }

  private int number(int digits) {
    int value = 0;
    for (int i = 0; i < digits; i++) {
      value = value * 10 + text.charAt(position++) - '0';
    }
    return value;
  }

  private int digitsAhead() {
    int end = position;
    while (end < text.length() && isDigit(text.charAt(end))) {
      end++;
    }
    return end - position;
  }

  private String word() {
    int start = position;
    while (Character.isLetter(peek())) {
      position++;
    }
    return text.substring(start, position);
  }

  private String separator() {
    int start = position;
    while (position - start < 2 && SEPARATORS.indexOf(peek()) >= 0) {
      position++;
    }
    return text.substring(start, position);
  }

  private void spaces() {
    while (Character.isSpaceChar(peek())) {
      position++;
    }
  }

  private boolean take(String expected) {
    boolean found = text.regionMatches(true, position, expected, 0, expected.length());
    position += found ? expected.length() : 0;
    return found;
  }

  private char peek() {
    return position < text.length() ? text.charAt(position) : '\0';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
