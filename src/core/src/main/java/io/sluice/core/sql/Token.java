package io.sluice.core.sql;

import io.sluice.api.PublicApi;

/** A piece of SQL. The texts of a statement's tokens, joined, are the statement. */
@PublicApi
public record Token(Kind kind, String text) {

  /** What a token is. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** {@code :name}. */
    PARAMETER,
    /** White space or a comment. */
    SPACE,
    /** {@code ::}, or any other single character. */
    SYMBOL
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  public boolean is(String symbolOrWord) {
    return (kind == Kind.SYMBOL || kind == Kind.WORD) && text.equalsIgnoreCase(symbolOrWord);
  }

  /** A name as PostgreSQL reads it: as written if it is quoted, and otherwise folded. */
  public String foldedName() {
    return kind == Kind.QUOTED_NAME ? name() : fold(name());
  }

  /** PostgreSQL folds only the ASCII letters of a name. */
  public static String fold(String name) {
    StringBuilder folded = new StringBuilder();
    name.chars().forEach(c -> folded.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
    return folded.toString();
  }

  /** A name or parameter without its quotes or colon. */
  public String name() {
    if (kind == Kind.PARAMETER) {
      return text.substring(1);
    }
    if (kind != Kind.QUOTED_NAME) {
      return text;
    }
    String quote = text.substring(0, 1);
    return text.substring(1, text.length() - 1).replace(quote + quote, quote);
  }
}
