package io.sluice.connectors.delimited;

import io.sluice.spi.source.Conventions;
import io.sluice.spi.source.FileOptions;

/**
 * What stands between and around fields.
 *
 * @param padded whether a space follows every delimiter, as in {@code 1, Kim, "Bonn"}
 * @param escapes whether a backslash escapes the character after it
 */
record Separator(char delimiter, boolean padded, char quote, boolean escapes) {
  /** The second half of a surrogate pair, with which no field can begin. */
  private static final char NO_QUOTE = Character.MAX_LOW_SURROGATE;

  static Separator of(char delimiter, FileOptions options) {
    Conventions conventions = options.conventions();
    char quote =
        conventions.quote() == Conventions.Quote.NONE
            ? NO_QUOTE
            : conventions.quote() == Conventions.Quote.SINGLE ? '\'' : '"';
    return new Separator(delimiter, false, quote, conventions.escapes());
  }

  Separator withPadding() {
    return new Separator(delimiter, true, quote, escapes);
  }

  Separator withEscapes() {
    return new Separator(delimiter, padded, quote, true);
  }

  Separator withoutQuotes() {
    return new Separator(delimiter, padded, NO_QUOTE, escapes);
  }
}
