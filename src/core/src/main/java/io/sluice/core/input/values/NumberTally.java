package io.sluice.core.input.values;

import io.sluice.core.database.SqlType;
import java.math.BigInteger;
import java.util.regex.Pattern;

/**
 * A column's values as numbers with one decimal mark. A value fits if it is nothing but a number;
 * the sizes count every value that converts.
 */
final class NumberTally extends Tally {
  private static final SqlType ANY_NUMBER = SqlType.of(SqlType.Kind.DECIMAL, "decimal");

  /**
   * Codes, phone numbers and addresses, such as 007, +49, 2E3, 555 123, (30), 1. and
   * 10.100.100.100.
   */
  private static final Pattern CODE =
      Pattern.compile(
          "\\+.*|[-(\u2212]?0\\d.*|\\d+[eE]\\d+|[\\d ]* [\\d ]*|\\(\\d+\\)|\\d+-|.*[.,]|\\d{1,3}(\\.\\d{3}){3}|.*[\\p{Nd}&&[^0-9]].*");

  /** The digits before the point of the number that is furthest from 0. */
  private String largest = "0";

  int scale;

  /** The same without the zeros at the end. */
  int neededScale;

  /** Whether a malformed row has a code, such as 007, that would change once the row is fixed. */
  boolean hasStrayCode;

  /**
   * Takes a trimmed value.
   *
   * @param allowed whether it may be a number at all
   */
  void add(String text, ColumnSpelling spelling, boolean allowed, long line) {
    String number =
        Character.isLetter(text.charAt(0)) ? null : Values.convert(text, ANY_NUMBER, spelling);
    count(
        allowed && number != null && (number.equals(text) || !CODE.matcher(text).matches()), line);
    if (number != null) {
      int point = NumberText.pointOf(number);
      int end = number.length();
      while (end > point + 1 && number.charAt(end - 1) == '0') {
        end--;
      }
      grow(
          number.substring(number.startsWith("-") ? 1 : 0, point),
          number.length() - point - 1,
          end - point - 1);
    }
  }

  /**
   * Takes a malformed row's value, which may be another column's. So it counts only if it converts.
   */
  void addStray(String text, ColumnSpelling spelling) {
    if (Values.convert(text, ANY_NUMBER, spelling) != null) {
      NumberTally alone = new NumberTally();
      alone.add(text, spelling, true, 0);
      hasStrayCode |= alone.fitting == 0;
      grow(alone.largest, alone.scale, alone.neededScale);
    }
  }

  void addAll(NumberTally other) {
    hasStrayCode |= other.hasStrayCode;
    addCounts(other);
    grow(other.largest, other.scale, other.neededScale);
  }

  int wholeDigits() {
    return largest.length();
  }

  /** With the sign's. */
  int bits() {
    return new BigInteger(largest).bitLength() + 1;
  }

  private void grow(String whole, int decimals, int neededDecimals) {
    if (whole.length() > largest.length()
        || (whole.length() == largest.length() && whole.compareTo(largest) > 0)) {
      largest = whole;
    }
    scale = Math.max(scale, decimals);
    neededScale = Math.max(neededScale, neededDecimals);
  }
}
