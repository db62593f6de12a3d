package io.sluice.connectors.cobol;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a PICTURE clause says.
 *
 * @param positions the characters that it takes as text; for a plain number, its digits
 * @param scale the decimals that are implied; negative for implied zeros before the point
 * @param point the decimal point of an edited number
 */
record Picture(Kind kind, int positions, int scale, boolean signed, char point) {
  static final Picture NONE = new Picture(Kind.NUMBER, 0, 0, true, '.');

  private static final int MOST_DIGITS = 38;
  private static final Pattern SYMBOL =
      Pattern.compile("(CR|DB|[AXN9SVPZB0/,.+*$£€-])(?:\\((\\d{1,7})\\))?");

  enum Kind {
    TEXT,
    NATIONAL,
    NUMBER,
    /** A number as it is printed, such as {@code -ZZ,ZZ9.99}. */
    EDITED
  }

  static Picture of(String written, int line) {
    String symbols = expanded(written, line);
    String shown = symbols.replaceAll("[SVP]", "");
    if (symbols.contains("N")) {
      return new Picture(Kind.NATIONAL, shown.length(), 0, false, '.');
    }
    // With insertions, digits are a date or a code.
    if (symbols.matches(".*[AX/0].*") || symbols.matches(".*9B+9.*")) {
      return new Picture(Kind.TEXT, shown.length(), 0, false, '.');
    }
    boolean plain = shown.matches("9*");
    if (shown.isEmpty()
        || symbols.lastIndexOf('S') > 0
        || symbols.indexOf('V') != symbols.lastIndexOf('V')) {
      throw unknown(written, line);
    }
    if (symbols.replaceAll("[^9ZP]", "").length() > MOST_DIGITS && !symbols.matches("9+")) {
      throw new CopybookException(
          line, "PIC %s has more than the limit of %d digits.".formatted(written, MOST_DIGITS));
    }
    if (shown.length() > MOST_DIGITS && plain) {
      return new Picture(Kind.TEXT, shown.length(), 0, false, '.');
    }
    // DECIMAL-POINT IS COMMA stands in the program, so only the picture can show it.
    boolean comma =
        shown.lastIndexOf(',') > shown.lastIndexOf('.')
            && (shown.contains(".") || !shown.matches(".*,[9Z*+$-]{3}([+-]|B*CR|B*DB)?"));
    return new Picture(
        plain ? Kind.NUMBER : Kind.EDITED,
        shown.length(),
        scale(symbols),
        !plain || symbols.startsWith("S"),
        comma ? ',' : '.');
  }

  private static int scale(String symbols) {
    String digits = symbols.replaceAll("[^9Z*PV]", "");
    if (digits.matches("V?P.*")) {
      return digits.replace("V", "").length();
    }
    if (digits.contains("P")) {
      return -digits.replaceAll("[^P]", "").length();
    }
    return digits.contains("V") ? digits.length() - digits.indexOf('V') - 1 : 0;
  }

  private static String expanded(String written, int line) {
    StringBuilder symbols = new StringBuilder();
    Matcher symbol = SYMBOL.matcher(written);
    for (int at = 0; at < written.length(); at = symbol.end()) {
      if (!symbol.region(at, written.length()).lookingAt()) {
        throw unknown(written, line);
      }
      int times = symbol.group(2) == null ? 1 : Integer.parseInt(symbol.group(2));
      if (times == 0) {
        throw unknown(written, line);
      }
      if (symbols.length() + times > Layout.MOST_BYTES) {
        throw Layout.tooLong(line);
      }
      symbols.append(symbol.group(1).repeat(times));
    }
    return symbols.toString();
  }

  private static CopybookException unknown(String written, int line) {
    return new CopybookException(line, "PIC " + written + " is no picture that Sluice can read.");
  }
}
