package io.sluice.core.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds where the operands in users' SQL begin and end, and which columns' values they hand on. */
final class Operands {
  private static final Set<String> BEFORE =
      words(", and or xor not case when then else select distinct where having qualify on by");
  private static final Set<String> AFTER =
      words(
          ", and or xor when then else is as from where group having qualify window order limit offset fetch union"
              + " intersect except asc desc nulls join left right inner cross full rows range separator");

  /** The functions whose result is one of their arguments. */
  private static final Set<String> CHOOSING =
      words(
          "coalesce ifnull nvl greatest least min max any_value first last first_value last_value lag lead");

  /** What these take off, a number or a date is read without anyway. */
  private static final Set<String> TRIMMING = words("trim ltrim rtrim btrim");

  /** The functions that make text of text. */
  private static final Set<String> REWORKING =
      words(
          "trim ltrim rtrim btrim upper lower replace translate regexp_replace regexp_extract regexp_substr"
              + " substr substring left right split_part substring_index lpad rpad concat concat_ws");

  /** The other functions that may stand within those. */
  private static final Set<String> HELPING =
      words("coalesce ifnull nullif length char_length position strpos instr locate");

  private static final Set<String> WITHIN_CALLS = words("both leading trailing from for in null");
  private static final Set<String> AFTER_FROM =
      words("where group having qualify window order limit union intersect except");

  private final List<Token> tokens;

  /** For each bracket, {@code case} and {@code end}, where its counterpart is; else -1. */
  private final int[] partners;

  /** The tokens from {@code start} up to, but without, {@code end}. */
  record Span(int start, int end) {
    int length() {
      return end - start;
    }
  }

  /**
   * A value that an operand may have: a column's, or a constant text.
   *
   * @param token the column's name, or the string
   */
  record Leaf(Span span, @Nullable Token qualifier, Token token) {}

  /** Takes tokens without white space. */
  Operands(List<Token> tokens) {
    this.tokens = tokens;
    this.partners = new int[tokens.size()];
    Arrays.fill(partners, -1);
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (is(i, "(") || is(i, "[") || is(i, "case")) {
        open.push(i);
      } else if (!open.isEmpty()
          && (is(open.peek(), "case") ? is(i, "end") : is(i, ")") || is(i, "]"))) {
        partners[i] = open.pop();
        partners[partners[i]] = i;
      }
    }
  }

  static Set<String> words(String words) {
    return Set.of(words.split(" "));
  }

  boolean is(int position, String symbolOrWord) {
    return position >= 0 && position < tokens.size() && tokens.get(position).is(symbolOrWord);
  }

  boolean isAny(int position, Set<String> symbolsOrWords) {
    return symbolsOrWords.stream().anyMatch(word -> is(position, word));
  }

  /** The operand that ends just before a position. */
  Span before(int end) {
    int start = end;
    while (start > 0 && !isAny(start - 1, BEFORE) && partners[start - 1] < start) {
      start = partners[start - 1] < 0 ? start - 1 : partners[start - 1];
    }
    return new Span(start, end);
  }

  /** The operand that starts at a position. */
  Span from(int start) {
    int end = start;
    while (end < tokens.size() && !closes(end) && (!isAny(end, AFTER) || isCall(end))) {
      end = next(end);
    }
    return new Span(start, end);
  }

  /** The items between the commas within the bracket that opens here. */
  List<Span> arguments(int bracket) {
    int start = is(bracket + 1, "distinct") ? bracket + 2 : bracket + 1;
    return items(new Span(start, Math.max(start, partners[bracket])));
  }

  List<Span> items(Span list) {
    List<Span> items = new ArrayList<>();
    int start = list.start();
    for (int i = start; i < list.end(); i = next(i)) {
      if (is(i, ",")) {
        items.add(new Span(start, i));
        start = i + 1;
      }
    }
    items.add(new Span(start, list.end()));
    return items;
  }

  /** The list that starts here, up to its closing bracket or one of these words. */
  List<Span> listFrom(int start, Set<String> ends) {
    int end = start;
    while (end < tokens.size() && !closes(end) && !isAny(end, ends)) {
      end = next(end);
    }
    return items(new Span(start, end));
  }

  boolean isInBrackets(int position) {
    return IntStream.range(0, position).anyMatch(i -> partners[i] > position);
  }

  /** The outermost subquery around a position, within its brackets. */
  Optional<Span> subqueryAround(int position) {
    return IntStream.range(0, position)
        .filter(i -> partners[i] > position && (is(i + 1, "select") || is(i + 1, "with")))
        .mapToObj(i -> new Span(i + 1, partners[i]))
        .findFirst();
  }

  /** What the selects in a span read from, as written. What is no plain name is empty text. */
  List<String> tablesIn(Span query) {
    List<String> tables = new ArrayList<>();
    for (int select = query.start(); select < query.end(); select++) {
      boolean inFrom = false;
      for (int i = select;
          is(select, "select") && !closes(i) && !isAny(i, AFTER_FROM);
          i = next(i)) {
        inFrom |= is(i, "from");
        if (inFrom && (is(i, "from") || is(i, "join") || is(i, ","))) {
          tables.add(tableAt(i + 1));
        }
      }
    }
    return tables;
  }

  /** The columns and constant texts that can be an operand's value, as they are. */
  List<Leaf> leaves(Span operand) {
    return leaves(List.of(operand));
  }

  List<Leaf> leaves(List<Span> operands) {
    return choices(operands).stream().flatMap(choice -> leaf(choice).stream()).toList();
  }

  /** The parts of some operands that can be their values, such as the results of a case. */
  List<Span> choices(List<Span> operands) {
    return operands.stream()
        .filter(operand -> operand.length() > 0)
        .flatMap(operand -> choices(operand).stream())
        .toList();
  }

  /** The column or constant text that is all of an operand, if blanks are left aside. */
  Optional<Leaf> leaf(Span operand) {
    int start = operand.start();
    if (operand.length() <= 0) {
      return Optional.empty();
    }
    Token last = tokens.get(operand.end() - 1);
    if (last.isName() && (operand.length() == 1 || (operand.length() == 3 && is(start + 1, ".")))) {
      return Optional.of(new Leaf(operand, operand.length() == 1 ? null : tokens.get(start), last));
    }
    if (!isOneCall(operand)) {
      return Optional.empty();
    }
    List<Span> arguments = arguments(start + 1);
    Span first = arguments.get(0);
    if (blankIsNull(operand) || (isAny(start, TRIMMING) && arguments.size() == 1)) {
      return leaf(first).map(leaf -> new Leaf(operand, leaf.qualifier(), leaf.token()));
    }
    boolean isCastText =
        is(start, "cast")
            && first.length() == 3
            && tokens.get(first.start()).kind() == Token.Kind.STRING
            && (is(first.end() - 1, "text") || is(first.end() - 1, "varchar"));
    return isCastText
        ? Optional.of(new Leaf(operand, null, tokens.get(first.start())))
        : Optional.empty();
  }

  /** Whether an operand makes text of other text, and does nothing else. */
  boolean reworksText(Span operand) {
    boolean givesText =
        isOneCall(operand) && (isAny(operand.start(), REWORKING) || blankIsNull(operand));
    for (int i = operand.start(); i < operand.end(); i = next(i)) {
      givesText |= is(i, "|") && is(i + 1, "|");
    }
    return givesText
        && IntStream.range(operand.start(), operand.end())
            .noneMatch(
                i ->
                    tokens.get(i).kind() == Token.Kind.PARAMETER
                        || is(i, "::")
                        || (tokens.get(i).isName()
                            && is(i + 1, "(")
                            && !isAny(i, REWORKING)
                            && !isAny(i, HELPING)));
  }

  /** The columns that such an operand names. */
  List<Leaf> columnsIn(Span operand) {
    return IntStream.range(operand.start(), operand.end())
        .filter(i -> !is(i + 1, "(") && !is(i + 1, ".") && !isAny(i, WITHIN_CALLS))
        .filter(i -> tokens.get(i).isName())
        .mapToObj(i -> leaf(new Span(is(i - 1, ".") ? Math.max(0, i - 2) : i, i + 1)))
        .flatMap(Optional::stream)
        .toList();
  }

  private List<Span> choices(Span operand) {
    int start = operand.start();
    if (partners[start] == operand.end() - 1 && !is(start + 1, "select")) {
      return choices(is(start, "case") ? results(operand) : arguments(start));
    }
    if (isOneCall(operand)) {
      List<Span> arguments = arguments(start + 1);
      if (is(start, "nullif") && !blankIsNull(operand)) {
        return choices(arguments.subList(0, 1));
      }
      if (is(start, "if") || isAny(start, CHOOSING)) {
        return choices(arguments.subList(is(start, "if") ? 1 : 0, arguments.size()));
      }
    }
    return List.of(operand);
  }

  private boolean blankIsNull(Span call) {
    return is(call.start(), "nullif")
        && is(call.end() - 3, ",")
        && tokens.get(call.end() - 2).text().equals("''");
  }

  private String tableAt(int start) {
    int last = start;
    while (is(last + 1, ".")) {
      last += 2;
    }
    return last >= tokens.size() || !tokens.get(last).isName() || is(last + 1, "(")
        ? ""
        : new SqlText(tokens.subList(start, last + 1)).toString();
  }

  /** Whether nothing but {@code filter} and {@code over} follows the first call. */
  private boolean isOneCall(Span operand) {
    if (!is(operand.start() + 1, "(")) {
      return false;
    }
    int end = next(operand.start() + 1);
    while (end < operand.end() && (is(end, "filter") || is(end, "over"))) {
      end = next(end + 1);
    }
    return end == operand.end();
  }

  private List<Span> results(Span caseToEnd) {
    List<Span> results = new ArrayList<>();
    for (int i = caseToEnd.start() + 1; i < caseToEnd.end() - 1; i = next(i)) {
      if (is(i, "then") || is(i, "else")) {
        results.add(from(i + 1));
      }
    }
    return results;
  }

  private boolean isCall(int position) {
    return (is(position, "left") || is(position, "right")) && is(position + 1, "(");
  }

  private boolean closes(int position) {
    return partners[position] >= 0 && partners[position] < position;
  }

  /** The position after a token, or after the whole of what it opens. */
  private int next(int position) {
    return position < partners.length ? Math.max(position, partners[position]) + 1 : position + 1;
  }
}
