package io.sluice.core.sql;

import io.sluice.api.PublicApi;

/**
 * The lexical rules in which databases differ.
 *
 * @param dollarQuotes whether {@code $tag$…$tag$} and {@code E'…'} are strings
 * @param backslashEscapes whether a backslash escapes in every string
 * @param backticks whether {@code `…`} is an identifier, {@code "…"} a string and {@code #} a
 *     comment
 * @param anyNameQuotes whether {@code "…"}, {@code `…`} and {@code […]} all are identifiers
 */
@PublicApi
public record Lexicon(
    boolean dollarQuotes, boolean backslashEscapes, boolean backticks, boolean anyNameQuotes) {
  public static final Lexicon STANDARD = new Lexicon(true, false, false);
  public static final Lexicon MYSQL = new Lexicon(false, true, true);
  public static final Lexicon SQLITE = new Lexicon(false, false, false, true);

  public Lexicon(boolean dollarQuotes, boolean backslashEscapes, boolean backticks) {
    this(dollarQuotes, backslashEscapes, backticks, false);
  }
}
