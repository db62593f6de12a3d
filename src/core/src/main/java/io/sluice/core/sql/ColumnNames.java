package io.sluice.core.sql;

import java.util.List;

/** Tells which names in a user's expression may be input columns. */
public final class ColumnNames {
  /** The name by which an expression, within a subquery say, can qualify input columns. */
  public static final String INPUT = "input";

  private ColumnNames() {}

  /** Rules out functions, qualifiers, type names and other tables' columns. */
  public static boolean mayNameInput(List<Token> tokens, int position) {
    Token before = neighbour(tokens, position, -1);
    Token after = neighbour(tokens, position, 1);
    boolean ofAnotherTable =
        before.is(".")
            && !(position >= 2 && tokens.get(position - 2).name().equalsIgnoreCase(INPUT));
    return tokens.get(position).isName()
        && !ofAnotherTable
        && !before.is("::")
        && !before.is("as")
        && !after.is("(")
        && !after.is(".")
        && after.kind() != Token.Kind.STRING;
  }

  /** The next token in a direction that is not white space. */
  public static Token neighbour(List<Token> tokens, int position, int direction) {
    for (int i = position + direction; i >= 0 && i < tokens.size(); i += direction) {
      if (tokens.get(i).kind() != Token.Kind.SPACE) {
        return tokens.get(i);
      }
    }
    return new Token(Token.Kind.SPACE, "");
  }
}
