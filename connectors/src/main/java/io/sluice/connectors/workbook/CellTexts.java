package io.sluice.connectors.workbook;

import io.sluice.connectors.workbook.NumberFormat.Meaning;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives cells as text. A number's format says whether it is a date or a code with leading zeros,
 * and nothing more.
 *
 * @param styles the format of each style
 * @param from1904 whether days are counted as in old workbooks from the Mac
 */
record CellTexts(List<NumberFormat> styles, boolean from1904) {
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern ISO_DATE =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)?T?(?:(\\d\\d:\\d\\d(?::\\d\\d)?)(\\.\\d+)?)?Z?");

  private static final MathContext SHOWN_DIGITS = new MathContext(15);
  private static final int DIGITS_BEFORE_NOISE = 12;
  private static final double FIRST_DAY_OF_YEAR_10000 = 2_958_466;
  private static final long MILLISECONDS_A_DAY = 86_400_000;
  private static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);
  private static final LocalDate DAY_ZERO_OF_THE_MAC = LocalDate.of(1904, 1, 1);

  /** Excel takes 1900 for a leap year, so the days before this one count from a day later. */
  private static final int FIRST_OF_MARCH_1900 = 61;

  /** XML cannot hold control characters, so Excel writes a carriage return as {@code _x000D_}. */
  static String unescaped(String text) {
    if (!text.contains("_x")) {
      return text;
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(
                    String.valueOf((char) HexFormat.fromHexDigits(code.group(1)))));
  }

  /** Null if what is stored is no number. */
  @Nullable String ofNumber(String stored, int style) {
    BigDecimal number;
    try {
      number = new BigDecimal(stored.strip());
    } catch (NumberFormatException e) {
      return null;
    }
    NumberFormat format = format(style);
    Meaning meaning = format.meaning();
    double days = number.doubleValue();
    if (meaning == Meaning.NUMBER || days < 0 || days >= FIRST_DAY_OF_YEAR_10000) {
      String plain = plain(number);
      boolean code = plain.length() < format.digits() && plain.chars().allMatch(Character::isDigit);
      return code ? "0".repeat(format.digits() - plain.length()) + plain : plain;
    }
    Duration elapsed = Duration.ofMillis(Math.round(days * MILLISECONDS_A_DAY));
    if (meaning == Meaning.ELAPSED && days >= 1) {
      return String.format(
          Locale.ROOT,
          "%d:%02d:%02d",
          elapsed.toHours(),
          elapsed.toMinutesPart(),
          elapsed.toSecondsPart());
    }
    LocalDate zero =
        from1904 ? DAY_ZERO_OF_THE_MAC : DAY_ZERO.plusDays(days < FIRST_OF_MARCH_1900 ? 1 : 0);
    return moment(zero.atStartOfDay().plus(elapsed), meaning, days < 1);
  }

  /** A date as Strict workbooks store it; null if it is written in another way. */
  @Nullable String ofIsoDate(String stored, int style) {
    Matcher parts = ISO_DATE.matcher(stored);
    if (!parts.matches() || (parts.group(1) == null && parts.group(2) == null)) {
      return null;
    }
    try {
      LocalDate date = parts.group(1) == null ? DAY_ZERO : LocalDate.parse(parts.group(1));
      LocalTime time =
          parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2));
      // Excel writes out the noise of its fractions of a day.
      double fraction = parts.group(3) == null ? 0 : Double.parseDouble(parts.group(3));
      LocalDateTime moment = date.atTime(time).plus(Duration.ofMillis(Math.round(fraction * 1000)));
      Meaning meaning = parts.group(1) == null ? Meaning.TIME : format(style).meaning();
      return moment(
          moment,
          meaning == Meaning.NUMBER ? Meaning.DATE : meaning,
          !date.isAfter(from1904 ? DAY_ZERO_OF_THE_MAC : DAY_ZERO.plusDays(1)));
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  private NumberFormat format(int style) {
    return style >= 0 && style < styles.size() ? styles.get(style) : NumberFormat.GENERAL;
  }

  private static String moment(LocalDateTime moment, Meaning meaning, boolean onDayZero) {
    String time = DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
    if (onDayZero && (meaning == Meaning.TIME || meaning == Meaning.ELAPSED)) {
      return time;
    }
    boolean dateOnly = meaning == Meaning.DATE && time.equals("00:00:00");
    return dateOnly ? moment.toLocalDate().toString() : moment.toLocalDate() + " " + time;
  }

  /** Excel stores 1.1 as 1.1000000000000001, and 0.1 + 0.2 as 0.30000000000000004. */
  private static String plain(BigDecimal stored) {
    double value = stored.doubleValue();
    if (Double.isInfinite(value)) {
      return stored.toString();
    }
    if (value == 0) {
      return "0";
    }
    BigDecimal exact = stored.stripTrailingZeros();
    if (exact.scale() <= 0 || exact.precision() <= SHOWN_DIGITS.getPrecision()) {
      return exact.toPlainString();
    }
    BigDecimal shown = exact.round(SHOWN_DIGITS).stripTrailingZeros();
    boolean noise = shown.precision() <= DIGITS_BEFORE_NOISE || shown.doubleValue() == value;
    return (noise ? shown : BigDecimal.valueOf(value).stripTrailingZeros()).toPlainString();
  }
}
