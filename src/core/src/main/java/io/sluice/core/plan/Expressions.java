package io.sluice.core.plan;

import io.sluice.core.input.values.InputNames;
import io.sluice.core.sql.ColumnNames;
import io.sluice.core.sql.OrderedValues;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Origin;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads users' expressions over input rows: which columns and lookups each one uses. */
final class Expressions {

  static final String FILE = "_file";

  private static final String ORDERED = "sl_ordered";

  private final Planning planning;
  private final InputScope inputs;
  private final InputOrder order;
  private final Map<String, String> exposed = new LinkedHashMap<>();

  /**
   * An expression, ready to stand in a query.
   *
   * @param inputs the input columns that it names itself
   */
  record Expression(String sql, Set<Integer> inputs, Set<LookupJoin> lookups) {}

  Expressions(Planning planning, InputScope inputs, InputOrder order) {
    this.order = order;
    this.planning = planning;
    this.inputs = inputs;
  }

  /** The input column that is all of an expression. */
  Optional<Integer> onlyInput(String sql, Origin origin) {
    List<Token> tokens = planning.expression(sql, origin).significant();
    return tokens.size() == 1 && tokens.get(0).isName()
        ? inputs.find(tokens.get(0).name())
        : Optional.empty();
  }

  Expression read(String sql, Origin origin, List<LookupJoin> lookups) {
    Set<Integer> usedInputs = new TreeSet<>();
    Set<LookupJoin> usedLookups = new LinkedHashSet<>();
    String rewritten =
        planning
            .variants(sql, origin)
            .choose(
                variant ->
                    rewrite(
                        withTypes(variant, usedInputs).tokens(),
                        origin,
                        lookups,
                        usedInputs,
                        usedLookups));
    return new Expression("(" + rewritten + ")", usedInputs, usedLookups);
  }

  InputOrder order() {
    return order;
  }

  /** The values that an expression orders in place of their columns' text. */
  Map<Integer, InputScope.Value> orderedIn(String sql, Origin origin) {
    Map<Integer, InputScope.Value> values = new TreeMap<>();
    for (String name : planning.orderedValues(planning.written(sql, origin)).ordered()) {
      inputs
          .find(name)
          .ifPresent(column -> order.valueOf(column).ifPresent(value -> values.put(column, value)));
    }
    return values;
  }

  private SqlText withTypes(SqlText sql, Set<Integer> usedInputs) {
    OrderedValues ordered = planning.orderedValues(sql);
    ordered.reworked().forEach(order::note);
    return ordered.replacing(
        name ->
            inputs
                .find(name.name())
                .flatMap(
                    column ->
                        order
                            .valueOf(column)
                            .map(
                                value -> {
                                  usedInputs.add(column);
                                  exposed.put(ORDERED + column, value.sql());
                                  return ORDERED + column;
                                })));
  }

  /** Gives lookups' columns their names in the query, and notes what the expression uses. */
  private String rewrite(
      List<Token> tokens,
      Origin origin,
      List<LookupJoin> lookups,
      Set<Integer> usedInputs,
      Set<LookupJoin> usedLookups) {
    StringBuilder rewritten = new StringBuilder();
    int position = 0;
    while (position < tokens.size()) {
      Token token = tokens.get(position);
      Optional<LookupJoin> lookup =
          isQualifier(tokens, position)
              ? InputNames.findAsSpelled(lookups, LookupJoin::alias, token.name())
              : Optional.empty();
      if (lookup.isPresent()) {
        usedLookups.add(lookup.get());
        rewritten.append(lookup.get().column(tokens.get(position + 2).name(), origin));
        position += 3;
        continue;
      }
      if (ColumnNames.mayNameInput(tokens, position)) {
        expose(token).ifPresent(usedInputs::add);
      }
      rewritten.append(token.text());
      position++;
    }
    return rewritten.toString();
  }

  /** The columns that give the input values the names by which the expressions call them. */
  List<String> namedInputs() {
    return exposed.entrySet().stream()
        .map(entry -> entry.getValue() + " as " + planning.syntax().quote(entry.getKey()))
        .toList();
  }

  private Optional<Integer> expose(Token token) {
    // Only a quoted name keeps its letter case, and on some databases not even that.
    boolean exact =
        token.kind() == Token.Kind.QUOTED_NAME && !planning.syntax().lexicon().backticks();
    String name = exact ? token.name() : Token.fold(token.name());
    Optional<Integer> column = inputs.find(token.name());
    if (column.isPresent()) {
      exposed.put(name, inputs.value(column.get()).sql());
    } else if (name.equals(FILE) && !planning.step().source().isDatabase()) {
      exposed.put(name, "sl_file");
    }
    return column;
  }

  /** The names in an expression that may be those of input columns. */
  static Stream<String> namesIn(SqlText sql) {
    List<Token> tokens = sql.tokens();
    return IntStream.range(0, tokens.size())
        .filter(position -> ColumnNames.mayNameInput(tokens, position))
        .mapToObj(position -> tokens.get(position).name());
  }

  private static boolean isQualifier(List<Token> tokens, int position) {
    return tokens.get(position).isName()
        && position + 2 < tokens.size()
        && tokens.get(position + 1).is(".")
        && tokens.get(position + 2).isName()
        && !ColumnNames.neighbour(tokens, position, -1).is(".")
        && !ColumnNames.neighbour(tokens, position + 2, 1).is("(");
  }
}
