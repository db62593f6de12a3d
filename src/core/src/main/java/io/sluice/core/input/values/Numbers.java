package io.sluice.core.input.values;

import io.sluice.core.database.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Fits {@link NumberText plain} numbers to types. Each method gives null for one that misfits. */
final class Numbers {
  /** The most digits of a number whose type sets no limit. */
  private static final int MOST_DIGITS = 16_000;

  private static final int DIGITS_THAT_FIT_A_LONG = 18;
  private static final int DIGITS_THAT_FIT_A_FLOAT = 30;

  /** Java and PostgreSQL print the largest float rounded up, which MariaDB then refuses. */
  private static final String LARGEST_FLOAT = "3.4028234e38";

  private Numbers() {}

  /** A shortcut for most values, in one look at them: false says nothing about the others. */
  static boolean isCanonical(String text, SqlType type) {
    int length = text.length();
    int point = NumberText.pointOf(text);
    if (point < 0 || length > DIGITS_THAT_FIT_A_FLOAT || text.charAt(0) == '-') {
      return false;
    }
    int size = type.size();
    if (type.kind() == SqlType.Kind.INTEGER) {
      return point == length && surelyFits(length, size - 1);
    }
    int decimals = point == length ? 0 : length - point - 1;
    return type.kind() == SqlType.Kind.FLOAT
        || (decimals == type.scale() && point + decimals <= size);
  }

  /** A digit takes less than 3.4 bits, so most values need no arithmetic. */
  private static boolean surelyFits(int digits, int bits) {
    return digits * 34 <= bits * 10;
  }

  static @Nullable String fit(String plain, SqlType type) {
    if (plain.length() > MOST_DIGITS) {
      return null;
    }
    String fitted =
        switch (type.kind()) {
          case INTEGER -> integer(withoutExponent(plain), type);
          case DECIMAL -> decimal(withoutExponent(plain), type);
          default -> floating(plain, type);
        };
    if (fitted == null || fitted.charAt(0) != '-') {
      return fitted;
    }
    if (isZero(fitted, 1)) {
      // Only a float has a zero with a sign.
      return type.kind() == SqlType.Kind.FLOAT && !type.unsigned() ? fitted : fitted.substring(1);
    }
    return type.unsigned() ? null : fitted;
  }

  private static String withoutExponent(String plain) {
    return plain.indexOf('e') < 0 ? plain : new BigDecimal(plain).toPlainString();
  }

  private static @Nullable String integer(String plain, SqlType type) {
    int point = plain.indexOf('.');
    if (point >= 0 && !isZero(plain, point)) {
      return null;
    }
    String whole = point < 0 ? plain : plain.substring(0, point);
    int bits = type.unsigned() ? type.size() : type.size() - 1;
    if (type.size() == 0 || surelyFits(whole.length(), bits)) {
      return whole;
    }
    if (whole.length() > DIGITS_THAT_FIT_A_LONG) {
      return new BigInteger(whole).bitLength() <= bits ? whole : null;
    }
    long value = Long.parseLong(whole);
    return Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value) <= bits ? whole : null;
  }

  private static @Nullable String decimal(String plain, SqlType type) {
    int scale = type.scale();
    if (type.size() == 0 && scale == 0) {
      return plain;
    }
    if (scale < 0 || (type.size() > 0 && scale > type.size())) {
      BigDecimal rounded = new BigDecimal(plain).setScale(scale, RoundingMode.HALF_UP);
      return type.size() == 0 || rounded.precision() <= type.size()
          ? rounded.toPlainString()
          : null;
    }
    String scaled = scaled(plain, scale);
    int start = scaled.charAt(0) == '-' ? 1 : 0;
    int end = scale == 0 ? scaled.length() : scaled.length() - scale - 1;
    int wholeDigits = scaled.charAt(start) == '0' ? 0 : end - start;
    return type.size() == 0 || wholeDigits <= type.size() - scale ? scaled : null;
  }

  /** Pads or rounds, half away from zero. */
  private static String scaled(String plain, int scale) {
    int point = plain.indexOf('.');
    int decimals = point < 0 ? 0 : plain.length() - point - 1;
    if (decimals == scale) {
      return plain;
    }
    if (decimals < scale) {
      return (point < 0 ? plain.concat(".") : plain).concat("0".repeat(scale - decimals));
    }
    int end = scale == 0 ? point : point + 1 + scale;
    if (plain.charAt(point + 1 + scale) < '5') {
      return plain.substring(0, end);
    }
    StringBuilder rounded = new StringBuilder(end + 1).append(plain, 0, end);
    int start = plain.charAt(0) == '-' ? 1 : 0;
    for (int i = end - 1; i >= start; i--) {
      char c = rounded.charAt(i);
      if (c == '9') {
        rounded.setCharAt(i, '0');
      } else if (c != '.') {
        rounded.setCharAt(i, (char) (c + 1));
        return rounded.toString();
      }
    }
    return rounded.insert(start, '1').toString();
  }

  private static @Nullable String floating(String plain, SqlType type) {
    int exponent = plain.indexOf('e');
    if (exponent < 0 && plain.length() <= DIGITS_THAT_FIT_A_FLOAT) {
      return plain;
    }
    if (isZero(exponent < 0 ? plain : plain.substring(0, exponent), 0)) {
      return plain.charAt(0) == '-' ? "-0" : "0";
    }
    boolean single = type.size() > 0 && type.size() <= Float.SIZE;
    double value = single ? Float.parseFloat(plain) : Double.parseDouble(plain);
    if (value == 0 || Double.isInfinite(value)) {
      return null;
    }
    if (single && Math.abs(value) == Float.MAX_VALUE) {
      return value < 0 ? "-" + LARGEST_FLOAT : LARGEST_FLOAT;
    }
    if (plain.length() <= DIGITS_THAT_FIT_A_FLOAT) {
      return plain;
    }
    return (single ? Float.toString((float) value) : Double.toString(value)).replace('E', 'e');
  }

  /** Whether no digit from the given position on is other than zero. */
  static boolean isZero(String plain, int from) {
    for (int i = from; i < plain.length(); i++) {
      if (plain.charAt(i) > '0') {
        return false;
      }
    }
    return true;
  }
}
