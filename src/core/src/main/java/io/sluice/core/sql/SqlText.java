package io.sluice.core.sql;

import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import io.sluice.core.sql.Token.Kind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** SQL that a user wrote, read well enough to find its parameters and names. */
@PublicApi
public record SqlText(List<Token> tokens) {

  /** Reads SQL. A quote or comment that never closes is invalid. */
  public static SqlText of(String sql, Lexicon lexicon) {
    return new SqlText(SqlScanner.scan(sql, lexicon));
  }

  /** The names of its parameters, in the order in which they first stand. */
  public Set<String> parameters() {
    return tokens.stream()
        .filter(token -> token.kind() == Kind.PARAMETER)
        .map(Token::name)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The SQL with each {@code :name}, from left to right, replaced by the SQL given for it. */
  public String withParameters(UnaryOperator<String> replacement) {
    StringBuilder sql = new StringBuilder();
    for (Token token : tokens) {
      sql.append(token.kind() == Kind.PARAMETER ? replacement.apply(token.name()) : token.text());
    }
    return sql.toString();
  }

  /** Its tokens without white space and comments. */
  public List<Token> significant() {
    return tokens.stream().filter(token -> token.kind() != Kind.SPACE).toList();
  }

  /**
   * The same query or expression, fit to stand inside other SQL: without the semicolons and
   * comments at its end.
   */
  public SqlText nestable() {
    int end = tokens.size();
    while (end > 0 && (tokens.get(end - 1).kind() == Kind.SPACE || tokens.get(end - 1).is(";"))) {
      end--;
    }
    List<Token> kept = tokens.subList(0, end);
    int depth = 0;
    for (Token token : kept) {
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (token.is(";")) {
        throw SluiceException.invalid(
            "Only one query or expression can stand here: remove the ';'");
      }
      if (depth < 0) {
        break;
      }
    }
    if (depth != 0) {
      throw SluiceException.invalid("The SQL's brackets do not match");
    }
    return new SqlText(kept);
  }

  @Override
  public String toString() {
    return withParameters(name -> ":" + name);
  }
}
