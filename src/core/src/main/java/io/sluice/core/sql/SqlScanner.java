package io.sluice.core.sql;

import io.sluice.core.SluiceException;
import io.sluice.core.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Cuts SQL into tokens, in one pass. It knows strings, comments and names, but no grammar. */
final class SqlScanner {
  private final String sql;
  private final Lexicon lexicon;
  private int position;

  private SqlScanner(String sql, Lexicon lexicon) {
    this.sql = sql;
    this.lexicon = lexicon;
  }

  static List<Token> scan(String sql, Lexicon lexicon) {
    SqlScanner scanner = new SqlScanner(sql, lexicon);
    List<Token> tokens = new ArrayList<>();
    while (scanner.position < sql.length()) {
      int start = scanner.position;
      Kind kind = scanner.next();
      tokens.add(new Token(kind, sql.substring(start, scanner.position)));
    }
    return tokens;
  }

  private Kind next() {
    char first = at(0);
    if (Character.isWhitespace(first)) {
      skipWhile(Character::isWhitespace);
      return Kind.SPACE;
    }
    if (startsLineComment()) {
      skipWhile(character -> character != '\n' && character != '\r');
      return Kind.SPACE;
    }
    if (sql.startsWith("/*", position)) {
      skipBlockComment();
      return Kind.SPACE;
    }
    if (first == '\'' || (first == '"' && lexicon.backticks())) {
      skipQuoted(lexicon.backslashEscapes());
      return Kind.STRING;
    }
    if (first == '[' && lexicon.anyNameQuotes() && sql.indexOf(']', position) > 0) {
      position = sql.indexOf(']', position) + 1;
      return Kind.QUOTED_NAME;
    }
    if (first == (lexicon.backticks() ? '`' : '"') || (first == '`' && lexicon.anyNameQuotes())) {
      skipQuoted(false);
      return Kind.QUOTED_NAME;
    }
    if (lexicon.dollarQuotes() && (first == 'e' || first == 'E') && at(1) == '\'') {
      position++;
      skipQuoted(true);
      return Kind.STRING;
    }
    if (lexicon.dollarQuotes() && first == '$' && skipDollarQuoted()) {
      return Kind.STRING;
    }
    if (startsWord(first) || Character.isDigit(first)) {
      skipWhile(character -> continuesWord(character) || character == '$');
      return startsWord(first) ? Kind.WORD : Kind.NUMBER;
    }
    // A colon straight after a value belongs to a slice such as a[1:n], or to a label.
    if (first == ':' && startsWord(at(1)) && !followsWord()) {
      position++;
      skipWhile(SqlScanner::continuesWord);
      return Kind.PARAMETER;
    }
    position += sql.startsWith("::", position) ? 2 : 1;
    return Kind.SYMBOL;
  }

  private boolean startsLineComment() {
    if (lexicon.backticks()) {
      return at(0) == '#' || (sql.startsWith("--", position) && at(2) <= ' ');
    }
    return sql.startsWith("--", position);
  }

  private void skipBlockComment() {
    int start = position;
    int depth = 0;
    do {
      if (position >= sql.length()) {
        throw neverCloses("comment", start);
      }
      if (sql.startsWith("/*", position) && (depth == 0 || !lexicon.backticks())) {
        depth++;
        position += 2;
      } else if (sql.startsWith("*/", position)) {
        depth--;
        position += 2;
      } else {
        position++;
      }
    } while (depth > 0);
  }

  private void skipQuoted(boolean backslashEscapes) {
    int start = position;
    char quote = sql.charAt(position++);
    while (position < sql.length()) {
      char character = sql.charAt(position++);
      if ((character == '\\' && backslashEscapes) || (character == quote && at(0) == quote)) {
        position++;
      } else if (character == quote) {
        return;
      }
    }
    throw neverCloses("quote", start);
  }

  private boolean skipDollarQuoted() {
    int length = 1;
    while (length == 1 ? startsWord(at(length)) : continuesWord(at(length))) {
      length++;
    }
    if (at(length) != '$') {
      return false;
    }
    String tag = sql.substring(position, position + length + 1);
    int end = sql.indexOf(tag, position + tag.length());
    if (end < 0) {
      throw neverCloses("quote", position);
    }
    position = end + tag.length();
    return true;
  }

  private void skipWhile(java.util.function.IntPredicate wanted) {
    do {
      position++;
    } while (position < sql.length() && wanted.test(sql.charAt(position)));
  }

  private boolean followsWord() {
    return position > 0 && continuesWord(sql.charAt(position - 1));
  }

  private char at(int offset) {
    return position + offset < sql.length() ? sql.charAt(position + offset) : '\0';
  }

  private static boolean startsWord(int character) {
    return character == '_' || character > 0x7f || Character.isLetter(character);
  }

  private static boolean continuesWord(int character) {
    return startsWord(character) || Character.isDigit(character);
  }

  private SluiceException neverCloses(String what, int start) {
    String beginning = sql.substring(start, Math.min(sql.length(), start + 30));
    return SluiceException.invalid(
        "The SQL has a %s that never closes, at: %s".formatted(what, beginning));
  }
}
