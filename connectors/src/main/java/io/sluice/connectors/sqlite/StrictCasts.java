package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Token;
import java.util.List;

/** Has users' casts fail where SQLite would make 0 of a word, or the number 2024 of a date. */
record StrictCasts(Syntax syntax) {
  String in(List<Token> tokens) {
    StringBuilder sql = new StringBuilder();
    int next = 0;
    while (next < tokens.size()) {
      next = tokens.get(next).is("cast") ? addCast(sql, tokens, next) : add(sql, tokens, next);
    }
    return sql.toString();
  }

  /** Returns the index of the token after the cast. */
  private int addCast(StringBuilder sql, List<Token> tokens, int start) {
    int open = -1;
    int as = -1;
    int depth = 0;
    for (int i = start + 1; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is("(") && depth++ == 0) {
        open = i;
      } else if (token.is("as") && depth == 1) {
        as = i;
      } else if (token.is(")") && --depth == 0 && as > 0) {
        sql.append(cast(in(tokens.subList(open + 1, as)), Tokens.join(tokens.subList(as + 1, i))));
        return i + 1;
      } else if (depth <= 0 && token.kind() != Token.Kind.SPACE) {
        break;
      }
    }
    return add(sql, tokens, start);
  }

  private static int add(StringBuilder sql, List<Token> tokens, int index) {
    sql.append(tokens.get(index).text());
    return index + 1;
  }

  private String cast(String value, String written) {
    SqlType type = SqliteTypes.declared(written);
    String checked = "sluice_cast(%s, %s)".formatted(value, syntax.text(Functions.argument(type)));
    if (type.kind().hasDate() || type.kind() == Kind.TIME) {
      return "cast(%s as text)".formatted(checked);
    }
    return "cast(%s as %s)"
        .formatted(
            type.kind().isNumber() || type.kind() == Kind.BOOLEAN ? checked : value, written);
  }
}
