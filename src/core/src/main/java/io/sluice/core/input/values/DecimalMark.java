package io.sluice.core.input.values;

import org.jspecify.annotations.Nullable;

/** How a column spells its numbers. The names are stored with bad rows. */
public enum DecimalMark {
  /** A decimal point. {@code 1.234} is plain, and {@code 1,234} has no reading. */
  STANDARD,
  /** A decimal point, so that a comma groups thousands. */
  POINT,
  /** A decimal comma, so that a point groups thousands. */
  COMMA,
  /** Either: neither {@code 1.234} nor {@code 1,234} has a reading. */
  UNSETTLED;

  /** Whether every plain number means what it says. */
  boolean takesPlain() {
    return this == STANDARD || this == POINT;
  }

  /** The number as {@link NumberText} respells it, or null if the trimmed text is none. */
  public @Nullable String plain(String text) {
    if (takesPlain() && NumberText.pointOf(text) >= 0) {
      return text;
    }
    return switch (this) {
      case POINT -> NumberText.respell(text, '.');
      case COMMA -> NumberText.respell(text, ',');
      case STANDARD ->
          text.indexOf(',') >= 0 && isAmbiguous(text) ? null : NumberText.respell(text, '.');
      case UNSETTLED -> {
        String withPoint = POINT.plain(text);
        yield withPoint == null ? COMMA.plain(text) : isAmbiguous(text) ? null : withPoint;
      }
    };
  }

  /** Whether the trimmed text is one number with a decimal point and another with a comma. */
  public static boolean isAmbiguous(String text) {
    int point = NumberText.pointOf(text);
    if (point >= 0 && point != text.length() - ".000".length()) {
      return false;
    }
    String withPoint = POINT.plain(text);
    String withComma = withPoint == null ? null : COMMA.plain(text);
    return withComma != null && !withComma.equals(withPoint);
  }
}
