package io.sluice.core.sql;

import java.util.List;
import java.util.stream.IntStream;

/** Finds the names with which SQL computes. */
public final class Arithmetic {
  private static final List<String> OPERATORS = List.of("+", "-", "*", "/", "%");
  private static final List<String> OF_NUMBERS =
      words("sum total avg abs sign round trunc floor ceil ceiling mod pow power sqrt exp ln log");

  /** Functions whose result may be any one of their arguments. */
  private static final List<String> CHOOSING = words("coalesce ifnull greatest least min max");

  /** Functions that give text if their first argument is text. */
  private static final List<String> REWORKING =
      words("nullif trim ltrim rtrim replace substr substring left right split_part lower upper");

  private static final List<String> BEFORE_BRACKETS =
      words("select distinct where having on by and or not between case when then else");
  private static final List<String> OPENING = words("( case");
  private static final List<String> CLOSING = words(") end");

  private final List<Token> tokens;

  private Arithmetic(List<Token> tokens) {
    this.tokens = tokens;
  }

  /**
   * The names whose values reach an operator or a function of numbers, as they are or as other
   * text. Of those that are qualified, only {@code input.NAME} counts.
   */
  public static List<String> operandsIn(SqlText sql) {
    return new Arithmetic(sql.significant()).operands();
  }

  private List<String> operands() {
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).isName() && !is(i + 1, "(", ".", ":") && !is(i - 1, "::"))
        .filter(i -> is(i - 1, ".") ? is(i - 2, "input") && computes(i - 2, i) : computes(i, i))
        .mapToObj(i -> tokens.get(i).name())
        .toList();
  }

  /** Whether the value of the tokens from one position to another is computed with. */
  private boolean computes(int first, int last) {
    if (is(last + 1, "::") || isArrow(last + 1)) {
      return false;
    }
    if (is(first - 1, OPERATORS) || is(last + 1, OPERATORS)) {
      return true;
    }
    int open = edge(first, -1, OPENING, CLOSING);
    int close = edge(last, 1, CLOSING, OPENING);
    if (is(first - 1, "then", "else") && is(last + 1, "when", "else", "end")) {
      return is(open, "case") && computes(open, close);
    }
    if (!is(open, "(") || !is(first - 1, "(", ",", "distinct") || !is(last + 1, ",", ")")) {
      return false;
    }
    if (open == 0 || !tokens.get(open - 1).isName() || is(open - 1, BEFORE_BRACKETS)) {
      return computes(open, close);
    }
    return is(open - 1, OF_NUMBERS)
        || ((is(open - 1, CHOOSING) || (is(open - 1, REWORKING) && first == open + 1))
            && computes(open - 1, close));
  }

  /** Where the brackets or the CASE around a position begin or end; outside the text if none do. */
  private int edge(int from, int step, List<String> outward, List<String> inward) {
    int depth = 0;
    int position = from + step;
    for (; position >= 0 && position < tokens.size(); position += step) {
      depth += is(position, inward) ? 1 : is(position, outward) ? -1 : 0;
      if (depth < 0) {
        break;
      }
    }
    return position;
  }

  /** The arrow of JSON starts with a minus. */
  private boolean isArrow(int position) {
    return is(position, "-") && is(position + 1, ">");
  }

  private boolean is(int position, String... texts) {
    return is(position, List.of(texts));
  }

  private boolean is(int position, List<String> texts) {
    return position >= 0
        && position < tokens.size()
        && texts.stream().anyMatch(tokens.get(position)::is);
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
