package io.sluice.connectors.sqlite;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.sluice.connectors.sql.NumberRange;
import io.sluice.connectors.sql.Spelled;
import io.sluice.core.database.CanonicalText;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAdjuster;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes values between text and the forms in which SQLite stores them: {@code Long}, {@code
 * Double}, {@code String} and {@code byte[]}. SQLite's own casts never fail, and make 12 of {@code
 * 12abc}.
 */
final class StoredForms {
  private static final Pattern NUMBER = Pattern.compile(Spelled.NUMBER);
  private static final Pattern TIME = Pattern.compile(Spelled.TIME);
  private static final Pattern MOMENT =
      Pattern.compile("(%s)(?:[ T](%s)(%s)?)?".formatted(Spelled.DATE, Spelled.TIME, Spelled.ZONE));
  private static final Pattern BYTES = Pattern.compile(Spelled.BYTES);
  private static final Pattern UUID =
      Pattern.compile(
          "(?i)(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})");
  private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "on", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "off", "0");
  private static final int LONGEST_NUMBER = 1_100;
  private static final int LAST_YEAR = 9999;

  private StoredForms() {}

  /** A stored value's canonical text. One that is not of its column's type is shown as it is. */
  static String text(Object value, SqlType type) {
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof Double number && number.isInfinite()) {
      return number.toString();
    }
    String text = value instanceof Double number ? shortest(number, type) : value.toString();
    return switch (type.kind()) {
      case BOOLEAN -> text.equals("1") ? "true" : text.equals("0") ? "false" : text;
      case DECIMAL ->
          number(text)
              .map(
                  exact ->
                      exact
                          .setScale(
                              Math.max(
                                  type.scale(), Math.max(0, exact.stripTrailingZeros().scale())))
                          .toPlainString())
              .orElse(text);
      case TIME -> time(text).map(DateTimeFormatter.ISO_LOCAL_TIME::format).orElse(text);
      case TIMESTAMP -> moment(text).map(CanonicalText.TIMESTAMP::format).orElse(text);
      case TIMESTAMP_WITH_ZONE ->
          moment(text)
              .map(moment -> CanonicalText.TIMESTAMP.format(moment) + CanonicalText.UTC)
              .orElse(text);
      default -> text;
    };
  }

  /** What a column of the type is to store for a text; null if that is no value of the type. */
  static @Nullable Object of(String text, SqlType type) {
    String trimmed = text.strip();
    return switch (type.kind()) {
      case TEXT -> limited(text, type.size());
      case BOOLEAN -> truth(trimmed.toLowerCase(Locale.ROOT));
      case INTEGER ->
          number(trimmed)
              .filter(number -> number.stripTrailingZeros().scale() <= 0 && inRange(number, type))
              .map(BigDecimal::longValue)
              .orElse(null);
      case DECIMAL -> number(trimmed).map(number -> decimal(number, type)).orElse(null);
      case FLOAT -> number(trimmed).map(number -> approximate(number, type)).orElse(null);
      case DATE ->
          moment(trimmed)
              .filter(moment -> moment.toLocalTime().equals(LocalTime.MIDNIGHT))
              .map(moment -> moment.toLocalDate().toString())
              .orElse(null);
      case TIME ->
          time(trimmed)
              .map(time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time.with(decimalsOf(type))))
              .orElse(null);
      case TIMESTAMP, TIMESTAMP_WITH_ZONE ->
          moment(trimmed)
              .map(moment -> CanonicalText.TIMESTAMP.format(moment.with(decimalsOf(type))))
              .orElse(null);
      case BINARY -> bytes(text, type.size());
      case OTHER -> other(text, type);
    };
  }

  /** What an expression had given before its value rested as text. */
  static Object restored(String text) {
    return number(text)
        .<Object>map(
            number ->
                text.matches("-?[0-9]+") && inRange(number, SqliteTypes.INTEGER)
                    ? (Object) number.longValue()
                    : (Object) number.doubleValue())
        .filter(number -> text(number, SqliteTypes.ANY).equals(text))
        .orElse(text);
  }

  static Optional<BigDecimal> number(String text) {
    return text.length() <= LONGEST_NUMBER && NUMBER.matcher(text).matches()
        ? Optional.of(new BigDecimal(text))
        : Optional.empty();
  }

  private static String shortest(double value, SqlType type) {
    boolean single = type.kind() == Kind.FLOAT && type.size() == Float.SIZE;
    BigDecimal number =
        new BigDecimal(
                single
                    ? NumberOutput.toString((float) value, true)
                    : NumberOutput.toString(value, true))
            .stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    return exponent < -4 || exponent >= 15
        ? number.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent
        : number.toPlainString();
  }

  private static @Nullable String limited(String text, int size) {
    if (size == 0 || text.codePointCount(0, text.length()) <= size) {
      return text;
    }
    int end = text.offsetByCodePoints(0, size);
    return text.substring(end).chars().allMatch(surplus -> surplus == ' ')
        ? text.substring(0, end)
        : null;
  }

  private static @Nullable Long truth(String word) {
    return TRUE.contains(word) ? Long.valueOf(1) : FALSE.contains(word) ? Long.valueOf(0) : null;
  }

  private static boolean inRange(BigDecimal number, SqlType type) {
    return NumberRange.of(type)
        .map(
            range ->
                number.compareTo(range.lowest()) >= 0 && number.compareTo(range.highest()) <= 0)
        .orElse(true);
  }

  private static @Nullable Object decimal(BigDecimal given, SqlType type) {
    BigDecimal number =
        type.size() == 0
            ? given.stripTrailingZeros()
            : given.setScale(type.scale(), RoundingMode.HALF_UP);
    if (!inRange(number, type)) {
      return null;
    }
    if (SqliteTypes.isKeptAsText(type)) {
      return number.toPlainString();
    }
    if (!SqliteTypes.isFraction(type)
        && number.stripTrailingZeros().scale() <= 0
        && inRange(number, SqliteTypes.INTEGER)) {
      return number.longValue();
    }
    double stored = number.doubleValue();
    return Double.isFinite(stored) && new BigDecimal(shortest(stored, type)).compareTo(number) == 0
        ? stored
        : null;
  }

  private static @Nullable Double approximate(BigDecimal number, SqlType type) {
    double stored = type.size() == Float.SIZE ? number.floatValue() : number.doubleValue();
    return Double.isFinite(stored) && (stored != 0 || number.signum() == 0)
        ? Double.valueOf(shortest(stored, type))
        : null;
  }

  private static Optional<LocalTime> time(String text) {
    return TIME.matcher(text).matches()
        ? Optional.of(LocalTime.parse(text.charAt(1) == ':' ? "0" + text : text))
        : Optional.empty();
  }

  private static Optional<LocalDateTime> moment(String text) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    LocalTime time =
        parts.group(2) == null ? LocalTime.MIDNIGHT : time(parts.group(2)).orElseThrow();
    int offset = parts.group(3) == null ? 0 : ZoneOffset.of(parts.group(3)).getTotalSeconds();
    return Optional.of(LocalDate.parse(parts.group(1)).atTime(time).minusSeconds(offset))
        .filter(utc -> utc.getYear() >= 1 && utc.getYear() <= LAST_YEAR);
  }

  /** Cuts the decimals of a second that the type does not hold. */
  private static TemporalAdjuster decimalsOf(SqlType type) {
    long step = (long) Math.pow(10, Math.max(0, 9 - type.scale()));
    return time ->
        time.with(ChronoField.NANO_OF_SECOND, time.get(ChronoField.NANO_OF_SECOND) / step * step);
  }

  private static byte @Nullable [] bytes(String text, int size) {
    return BYTES.matcher(text).matches()
            && text.length() % 2 == 0
            && (size == 0 || text.length() / 2 - 1 <= size)
        ? HexFormat.of().parseHex(text, 2, text.length())
        : null;
  }

  /** A column whose type SQLite does not know would make 7 of {@code 007}. */
  private static @Nullable String other(String text, SqlType type) {
    if (type.sql().equals("uuid")) {
      Matcher parts = UUID.matcher(text);
      return parts.matches() ? parts.replaceFirst("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT) : null;
    }
    boolean changes =
        !type.equals(SqliteTypes.ANY)
            && number(text.strip()).isPresent()
            && restored(text) instanceof String;
    return changes ? null : text;
  }
}
