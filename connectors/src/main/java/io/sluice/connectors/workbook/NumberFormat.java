package io.sluice.connectors.workbook;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * What a cell's format says about its number.
 *
 * @param digits to which a code such as 00420 is filled with zeros; else 0
 */
record NumberFormat(Meaning meaning, int digits) {
  static final NumberFormat GENERAL = new NumberFormat(Meaning.NUMBER, 0);

  private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|\\[[^\\]]*]|[\\\\_*].|general|am/pm|a/p");

  enum Meaning {
    NUMBER,
    DATE,
    TIME,
    TIMESTAMP,
    ELAPSED
  }

  /** A format that the standard defines, East Asian and Thai ones included. */
  static NumberFormat builtIn(int id) {
    boolean date =
        (id >= 14 && id <= 17)
            || (id >= 27 && id <= 36)
            || (id >= 50 && id <= 58)
            || (id >= 71 && id <= 81);
    return new NumberFormat(
        switch (id) {
          case 18, 19, 20, 21, 32, 33, 45, 47 -> Meaning.TIME;
          case 22 -> Meaning.TIMESTAMP;
          case 46 -> Meaning.ELAPSED;
          default -> date ? Meaning.DATE : Meaning.NUMBER;
        },
        0);
  }

  static NumberFormat of(String code) {
    return new NumberFormat(
        meaning(code.toLowerCase(Locale.ROOT)), code.matches("0{2,30}") ? code.length() : 0);
  }

  private static Meaning meaning(String code) {
    if (ELAPSED.matcher(code).find()) {
      return Meaning.ELAPSED;
    }
    String letters = DECORATION.matcher(code).replaceAll("");
    if (letters.contains("#") || (letters.contains("0") && !letters.contains("s.0"))) {
      return Meaning.NUMBER;
    }
    boolean time = letters.contains("h") || letters.contains("s");
    if (letters.contains("y") || letters.contains("d") || (!time && letters.contains("m"))) {
      return time ? Meaning.TIMESTAMP : Meaning.DATE;
    }
    return time ? Meaning.TIME : Meaning.NUMBER;
  }
}
