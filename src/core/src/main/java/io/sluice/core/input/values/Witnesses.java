package io.sluice.core.input.values;

/** The values of a column that speak for one spelling: how many, and the first as an example. */
final class Witnesses {
  /** Values that are no more than one in so many are strays, and do not unsettle a column. */
  private static final int STRAY_RATIO = 50;

  private long count;
  private long line;
  private String value = "";

  void add(String text, long onLine) {
    if (count++ == 0) {
      line = onLine;
      value = text;
    }
  }

  long count() {
    return count;
  }

  boolean any() {
    return count > 0;
  }

  boolean areStrayAmong(long others) {
    return count * STRAY_RATIO <= others;
  }

  /** Whether these are under one in fifty of all values, and fewer than those that rest on them. */
  boolean areTooFewAmong(long all, long ambiguous) {
    return count * STRAY_RATIO < all && count < ambiguous;
  }

  /** Whether these settle a column against their rivals, given the values that depend on it. */
  boolean prevailOver(Witnesses rivals, long ambiguous) {
    return count > rivals.count && (ambiguous == 0 || rivals.areStrayAmong(count));
  }

  long line() {
    return line;
  }

  /** The first value, in quotes. */
  String example() {
    return "'" + value + "'";
  }
}
