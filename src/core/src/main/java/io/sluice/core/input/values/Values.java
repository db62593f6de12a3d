package io.sluice.core.input.values;

import io.sluice.core.database.CanonicalText;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Converts text to the canonical text of a type. Text that is canonical is returned itself. */
public final class Values {
  private static final String BINARY_PREFIX = "\\x";
  private static final int DIGITS_THAT_EXCEL_SHORTENS = 12;

  private Values() {}

  /** Null where storable text is blank and the type is not text, or does not convert or fit. */
  public static @Nullable String convert(String text, SqlType type, ColumnSpelling spelling) {
    Kind kind = type.kind();
    if (kind == Kind.TEXT) {
      return text(text, type.size());
    }
    if (kind.isNumber() && spelling.mark().takesPlain() && Numbers.isCanonical(text, type)) {
      return text;
    }
    String trimmed = trim(text);
    if (trimmed.isEmpty()) {
      return null;
    }
    if (kind.isNumber()) {
      String plain = spelling.mark().plain(trimmed);
      String number = plain == null ? null : Numbers.fit(plain, type);
      return number == null || (kind != Kind.FLOAT && lostDigits(trimmed, number)) ? null : number;
    }
    return switch (kind) {
      case BOOLEAN -> truth(trimmed);
      case BINARY -> binary(trimmed, type.size());
      case OTHER -> text;
      default -> withinRange(moment(trimmed, kind, spelling), type);
    };
  }

  /** Cuts the decimals that a database would round up, past midnight or past the year 9999. */
  private static @Nullable String withinRange(@Nullable String moment, SqlType type) {
    String last = type.kind() == Kind.TIME ? "23:59:59." : "9999-12-31 23:59:59.";
    if (moment == null || !moment.startsWith(last)) {
      return moment;
    }
    String zone = moment.endsWith(CanonicalText.UTC) ? CanonicalText.UTC : "";
    int end = last.length() + (type.scale() == 0 ? -1 : type.scale());
    return end < moment.length() - zone.length() ? moment.substring(0, end) + zone : moment;
  }

  /** Excel saves a number of twelve digits or more as 1.23457E+15, which is another number. */
  private static boolean lostDigits(String text, String number) {
    int exponent = text.indexOf("E+");
    if (exponent < 0) {
      return false;
    }
    int wholeDigits = NumberText.pointOf(number) - (number.startsWith("-") ? 1 : 0);
    long writtenDigits = text.chars().limit(exponent).filter(Character::isDigit).count();
    return wholeDigits >= DIGITS_THAT_EXCEL_SHORTENS && writtenDigits < wholeDigits;
  }

  /** Like {@link String#strip}, and also without the no-break spaces of spreadsheets. */
  public static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return end - start == text.length() ? text : text.substring(start, end);
  }

  private static boolean isSpace(char c) {
    return (c <= ' ' || c >= '\u00a0')
        && (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\ufeff');
  }

  /** As in SQL, only spaces may be cut off to make a text fit. */
  private static @Nullable String text(String text, int size) {
    if (size == 0 || text.length() <= size || text.codePointCount(0, text.length()) <= size) {
      return text;
    }
    int end = text.offsetByCodePoints(0, size);
    return text.chars().skip(end).allMatch(c -> c == ' ') ? text.substring(0, end) : null;
  }

  private static @Nullable String truth(String text) {
    if (text.equals("true") || text.equals("false")) {
      return text;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1", "wahr", "ja", "vrai", "oui" -> "true";
      case "false", "f", "no", "n", "off", "0", "falsch", "nein", "faux", "non" -> "false";
      default -> null;
    };
  }

  private static @Nullable String binary(String text, int size) {
    int digits = text.length() - BINARY_PREFIX.length();
    boolean marked = text.startsWith(BINARY_PREFIX) || text.startsWith("0x");
    if (!marked || digits % 2 != 0 || (size > 0 && digits / 2 > size)) {
      return null;
    }
    for (int i = BINARY_PREFIX.length(); i < text.length(); i++) {
      if (!HexFormat.isHexDigit(text.charAt(i))) {
        return null;
      }
    }
    String lower = text.toLowerCase(Locale.ROOT);
    return lower.startsWith(BINARY_PREFIX)
        ? lower
        : BINARY_PREFIX + lower.substring(BINARY_PREFIX.length());
  }

  private static @Nullable String moment(String text, Kind kind, ColumnSpelling spelling) {
    DatePattern pattern = spelling.pattern();
    boolean patternOnly = pattern != null && pattern.contradictsStandard() && kind != Kind.TIME;
    if (!patternOnly && Moment.isCanonical(text, kind)) {
      return text;
    }
    Moment moment = pattern == null ? null : pattern.read(text);
    String converted = moment == null ? null : moment.as(kind);
    if (converted != null || patternOnly) {
      return converted;
    }
    if (kind == Kind.TIME) {
      moment = DateScanner.time(text);
    } else {
      WrittenDate written = DateScanner.date(text);
      moment = written == null ? null : written.read(spelling.order());
    }
    return moment == null ? null : moment.as(kind);
  }
}
