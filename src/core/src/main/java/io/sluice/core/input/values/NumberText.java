package io.sluice.core.input.values;

import org.jspecify.annotations.Nullable;

/**
 * Turns numbers as people write them into <em>plain</em> ones: an optional minus, digits without
 * leading zeros, optional decimals after a point, and an optional exponent after {@code e}.
 */
final class NumberText {
  private static final char MINUS_SIGN = '\u2212';
  private static final String GROUP_SEPARATORS = ".,' \u00a0\u202f\u2009\u2019";
  private static final int MOST_EXPONENT_DIGITS = 3;

  private NumberText() {}

  /**
   * Where the point is in a plain number without an exponent, or its length if it has none; -1 for
   * any other text.
   */
  static int pointOf(String text) {
    int length = text.length();
    int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
    int point = length;
    for (int i = start; i < length; i++) {
      char c = text.charAt(i);
      if (c < '0' || c > '9') {
        if (c != '.' || point != length || i == length - 1) {
          return -1;
        }
        point = i;
      }
    }
    return point == start || (point > start + 1 && text.charAt(start) == '0') ? -1 : point;
  }

  /** The plain form of a trimmed text with the given decimal mark, or null if it is no number. */
  static @Nullable String respell(String typed, char mark) {
    if (typed.isEmpty()) {
      return null;
    }
    // East Asian keyboards have wide signs beside their wide digits.
    String text = typed.replace('\uff0e', '.').replace('\uff0c', ',').replace('\uff0d', '-');
    int start = 0;
    int end = text.length();
    char first = text.charAt(0);
    char last = text.charAt(end - 1);
    boolean negative = true;
    if (first == '(' && last == ')') {
      start++;
      end--;
    } else if (first == '-' || first == MINUS_SIGN) {
      start++;
    } else if (first != '+' && (last == '-' || last == MINUS_SIGN)) {
      end--;
    } else {
      negative = false;
      start = first == '+' ? 1 : 0;
    }
    StringBuilder plain = new StringBuilder(end - start + 2);
    int position = appendWhole(text, start, end, mark, plain);
    if (position < 0) {
      return null;
    }
    boolean hasDigits = position > start;
    if (plain.isEmpty()) {
      plain.append('0');
    }
    if (position < end && text.charAt(position) == mark) {
      int decimals = ++position;
      position = appendDigits(text, decimals, end, plain.append('.'));
      if (position == decimals) {
        plain.setLength(plain.length() - 1);
      }
      hasDigits |= position > decimals;
    }
    if (!hasDigits || (position < end && !appendExponent(text, position, end, plain))) {
      return null;
    }
    return (negative ? plain.insert(0, '-') : plain).toString();
  }

  /** Appends the digits before the mark, and returns where they end; -1 if badly grouped. */
  private static int appendWhole(String text, int start, int end, char mark, StringBuilder plain) {
    int position = appendDigits(text, start, end, plain);
    char separator = position < end ? text.charAt(position) : mark;
    if (separator != mark && GROUP_SEPARATORS.indexOf(separator) >= 0) {
      int leading = position - start;
      if (leading == 0 || leading > 3 || plain.charAt(0) == '0') {
        return -1;
      }
      // India groups by two up to the last three digits: 12,34,567.
      boolean mayBePair = separator == ',' && leading <= 2;
      int group = 0;
      while (position < end && text.charAt(position) == separator) {
        int groupStart = position + 1;
        boolean afterPair = group == 2;
        position = appendDigits(text, groupStart, end, plain);
        group = position - groupStart;
        boolean more = position < end && text.charAt(position) == separator;
        if (group == 3 ? afterPair && more : !(group == 2 && mayBePair && more)) {
          return -1;
        }
        mayBePair &= group == 2;
      }
    }
    int zeros = 0;
    while (zeros < plain.length() && plain.charAt(zeros) == '0') {
      zeros++;
    }
    plain.delete(0, zeros);
    return position;
  }

  private static boolean appendExponent(String text, int start, int end, StringBuilder plain) {
    if (Character.toLowerCase(text.charAt(start)) != 'e' || start + 1 == end) {
      return false;
    }
    char sign = text.charAt(start + 1);
    int digits = sign == '-' || sign == '+' ? start + 2 : start + 1;
    plain.append(sign == '-' ? "e-" : "e");
    return digits < end
        && end - digits <= MOST_EXPONENT_DIGITS
        && appendDigits(text, digits, end, plain) == end;
  }

  private static int appendDigits(String text, int start, int end, StringBuilder plain) {
    int position = start;
    while (position < end) {
      int digit = Character.digit(text.charAt(position), 10);
      if (digit < 0) {
        break;
      }
      plain.append((char) ('0' + digit));
      position++;
    }
    return position;
  }
}
