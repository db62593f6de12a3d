package io.sluice.core.input.values;

/** Text that every database can store: it has no U+0000, and no half of a surrogate pair. */
public final class StorableText {
  /** Why a row with other text is malformed. */
  public static final String FAULT =
      "the row holds a character that cannot be stored (NUL, or half a surrogate pair)";

  private StorableText() {}

  public static boolean isStorable(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == 0 || c >= Character.MIN_SURROGATE) {
        return text.codePoints().allMatch(StorableText::isStorable);
      }
    }
    return true;
  }

  private static boolean isStorable(int codePoint) {
    return codePoint != 0 && Character.getType(codePoint) != Character.SURROGATE;
  }

  /** The text with U+FFFD in place of whatever cannot be stored. */
  public static String shown(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    text.codePoints().forEach(c -> shown.appendCodePoint(isStorable(c) ? c : 0xFFFD));
    return shown.toString();
  }
}
