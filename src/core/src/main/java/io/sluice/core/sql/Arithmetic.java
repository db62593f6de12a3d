package io.sluice.core.sql;

import java.util.ArrayList;
import java.util.List;

/** Finds the names with which SQL computes. */
public final class Arithmetic {
  private static final List<String> OPERATORS = List.of("+", "-", "*", "/", "%");
  private static final List<String> FUNCTIONS =
      List.of("sum", "avg", "abs", "round", "floor", "ceil");

  private Arithmetic() {}

  /** The names that stand beside an operator, or first in a function of numbers. */
  public static List<String> operandsIn(SqlText sql) {
    List<Token> tokens = sql.significant();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      boolean isColumn =
          tokens.get(i).isName()
              && !isAny(tokens, i + 1, List.of("(", ".", ":", "::"))
              && !isAny(tokens, i - 1, List.of(".", "::"));
      // The arrow of JSON starts with a minus.
      boolean before = isAny(tokens, i + 1, OPERATORS) && !isAny(tokens, i + 2, List.of(">"));
      boolean argument =
          isAny(tokens, i - 2, FUNCTIONS)
              && isAny(tokens, i - 1, List.of("("))
              && isAny(tokens, i + 1, List.of(")", ","));
      if (isColumn && (before || argument || isAny(tokens, i - 1, OPERATORS))) {
        names.add(tokens.get(i).name());
      }
    }
    return names;
  }

  private static boolean isAny(List<Token> tokens, int position, List<String> texts) {
    return position >= 0
        && position < tokens.size()
        && texts.stream().anyMatch(tokens.get(position)::is);
  }
}
