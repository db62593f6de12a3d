package io.sluice.connectors.delimited;

import org.jspecify.annotations.Nullable;

/**
 * Backslash escapes, which the parser does not know. On the way to it, an escaped quote, delimiter
 * or line end is masked by half a surrogate pair, which no text has after a backslash.
 */
final class Escapes {
  static final char ESCAPE = '\\';
  static final char LINE_END = '\udc00';
  private static final char QUOTE = '\udc01';
  private static final char DELIMITER = '\udc02';

  private final Separator separator;
  private boolean pending;

  Escapes(Separator separator) {
    this.separator = separator;
  }

  /** Masks the next part of a line. */
  void mask(char[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      char c = text[i];
      if (pending && (c == separator.quote() || c == separator.delimiter())) {
        text[i] = c == separator.quote() ? QUOTE : DELIMITER;
      }
      pending = !pending && c == ESCAPE;
    }
  }

  /** Ends a line, and says whether its line end is escaped. */
  boolean endLine() {
    boolean escaped = pending;
    pending = false;
    return escaped;
  }

  /** A field's value. A backslash that escapes nothing known stays, so that no text is lost. */
  static @Nullable String resolved(String field, Separator separator) {
    if (field.equals("\\N")) {
      return null;
    }
    StringBuilder value = new StringBuilder(field.length());
    for (int i = 0; i < field.length(); i++) {
      if (field.charAt(i) != ESCAPE || i + 1 == field.length()) {
        value.append(field.charAt(i));
        continue;
      }
      char escaped = field.charAt(++i);
      switch (escaped) {
        case QUOTE -> value.append(separator.quote());
        case DELIMITER -> value.append(separator.delimiter());
        case 'n' -> value.append('\n');
        case 'r' -> value.append('\r');
        case 't' -> value.append('\t');
        case ESCAPE, '"', '\'', '\n', '\r' -> value.append(escaped);
        default -> value.append(ESCAPE).append(escaped);
      }
    }
    return value.toString();
  }
}
