package io.sluice.core.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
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

  boolean isInSubquery(int position) {
    return IntStream.range(0, position)
        .anyMatch(i -> partners[i] > position && (is(i + 1, "select") || is(i + 1, "with")));
  }

  /** The columns and constant texts that can be an operand's value, as they are. */
  List<Leaf> leaves(Span operand) {
    int start = operand.start();
    if (operand.length() <= 0) {
      return List.of();
    }
    Token first = tokens.get(start);
    Token last = tokens.get(operand.end() - 1);
    if (last.isName() && (operand.length() == 1 || (operand.length() == 3 && is(start + 1, ".")))) {
      return List.of(new Leaf(operand, operand.length() == 1 ? null : first, last));
    }
    if (partners[start] == operand.end() - 1) {
      return is(start + 1, "select")
          ? List.of()
          : leaves(first.is("case") ? results(operand) : arguments(start));
    }
    return is(start + 1, "(") && isOneCall(operand)
        ? ofCall(operand, arguments(start + 1))
        : List.of();
  }

  List<Leaf> leaves(List<Span> operands) {
    return operands.stream().flatMap(operand -> leaves(operand).stream()).toList();
  }

  private List<Leaf> ofCall(Span call, List<Span> arguments) {
    int name = call.start();
    Span first = arguments.get(0);
    boolean blankIsNull =
        is(name, "nullif")
            && arguments.size() == 2
            && tokens.get(call.end() - 2).text().equals("''");
    if (blankIsNull || (isAny(name, TRIMMING) && arguments.size() == 1)) {
      return leaves(first).stream()
          .map(
              leaf ->
                  leaf.span().equals(first) ? new Leaf(call, leaf.qualifier(), leaf.token()) : leaf)
          .toList();
    }
    if (is(name, "cast")
        && first.length() == 3
        && tokens.get(first.start()).kind() == Token.Kind.STRING) {
      boolean isText = is(first.end() - 1, "text") || is(first.end() - 1, "varchar");
      return isText ? List.of(new Leaf(call, null, tokens.get(first.start()))) : List.of();
    }
    if (is(name, "nullif")) {
      return leaves(first);
    }
    if (is(name, "if")) {
      return leaves(arguments.subList(1, arguments.size()));
    }
    return isAny(name, CHOOSING) ? leaves(arguments) : List.of();
  }

  /** Whether nothing but {@code filter} and {@code over} follows the first call. */
  private boolean isOneCall(Span operand) {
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
