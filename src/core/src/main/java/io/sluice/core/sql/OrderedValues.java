package io.sluice.core.sql;

import io.sluice.core.sql.Operands.Leaf;
import io.sluice.core.sql.Operands.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the columns whose values users' SQL puts in order: by a comparison, a function such as
 * {@code max}, or {@code order by}. One that is cast or computed with first is not among them, and
 * one of which other text is made is {@linkplain ReworkedText reworked}.
 */
public final class OrderedValues {

  private static final Set<String> BY_ALL_ARGUMENTS =
      Operands.words("min max greatest least median quantile quantile_disc");
  private static final Set<String> BY_SECOND_ARGUMENT =
      Operands.words("arg_min arg_max argmin argmax min_by max_by");

  /** Beside {@code <} or {@code >}, these make another operator of it. */
  private static final Set<String> OPERATOR_PARTS = Operands.words("< > @ # | & ~ ^");

  private static final Set<String> AFTER_SELECTED = Operands.words("from union intersect except");
  private static final Set<String> AFTER_ORDER =
      Operands.words("limit offset fetch rows range union");

  private final List<Token> all;
  private final List<Token> tokens;
  private final Operands operands;
  private final Function<String, Optional<List<String>>> columnsOf;

  /** Whose column a name is. */
  private enum Owner {
    INPUT,
    ANOTHER_TABLE,
    UNKNOWN
  }

  public OrderedValues(SqlText sql) {
    this(sql, table -> Optional.empty());
  }

  /** Given the names of a table's columns, it can also tell whose a bare name in a subquery is. */
  public OrderedValues(SqlText sql, Function<String, Optional<List<String>>> columnsOf) {
    this.all = sql.tokens();
    this.tokens = sql.significant();
    this.operands = new Operands(tokens);
    this.columnsOf = columnsOf;
  }

  /** The input columns that an expression orders. */
  public List<String> ordered() {
    return names(sites().stream().flatMap(List::stream).filter(this::isInput));
  }

  /** The input columns whose values an expression may give as they are. */
  public List<String> handedOn() {
    return names(operands.leaves(new Span(0, tokens.size())).stream().filter(this::isInput));
  }

  /** The columns whose text an expression may give, as it is or reworked. */
  public List<String> textsGiven() {
    return textsGiven(new Span(0, tokens.size()));
  }

  /** Where an expression orders reworked input columns, or names that may be those. */
  public List<ReworkedText> reworked() {
    return IntStream.range(0, tokens.size())
        .mapToObj(i -> reworked(orderedAt(i), this::ownerOf))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The same for a query, in which any name may be an input column's. */
  public List<ReworkedText> reworkedByQuery() {
    Map<String, List<Span>> named = named();
    List<ReworkedText> found = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      List<Span> ordered = new ArrayList<>(orderedAt(i));
      if (knowsAliases(i)) {
        names(operands.leaves(ordered).stream())
            .forEach(name -> ordered.addAll(named.getOrDefault(Token.fold(name), List.of())));
      }
      reworked(ordered, leaf -> Owner.INPUT).ifPresent(found::add);
    }
    return found;
  }

  /**
   * The expression with other SQL for the ordered columns. A constant text that meets such a
   * column, as a parameter may, is left for the database to read as that type.
   *
   * @param typed the SQL for the column of a name, if it is to be replaced
   */
  public SqlText replacing(Function<Token, Optional<String>> typed) {
    Map<Span, String> replacements = new HashMap<>();
    for (List<Leaf> site : sites()) {
      site.stream()
          .filter(this::isInput)
          .forEach(
              leaf ->
                  typed.apply(leaf.token()).ifPresent(sql -> replacements.put(leaf.span(), sql)));
      if (site.stream().map(Leaf::span).anyMatch(replacements::containsKey)) {
        site.stream()
            .filter(leaf -> !leaf.token().isName())
            .forEach(leaf -> replacements.put(leaf.span(), leaf.token().text()));
      }
    }
    return replaced(new Span(0, tokens.size()), replacements);
  }

  private SqlText replaced(Span part, Map<Span, String> replacements) {
    List<Token> replaced = new ArrayList<>(all);
    int[] positions =
        IntStream.range(0, all.size()).filter(i -> all.get(i).kind() != Token.Kind.SPACE).toArray();
    replacements.forEach(
        (span, sql) -> {
          for (int i = positions[span.start()]; i <= positions[span.end() - 1]; i++) {
            replaced.set(i, new Token(Token.Kind.SPACE, ""));
          }
          replaced.set(positions[span.start()], new Token(Token.Kind.WORD, sql));
        });
    return new SqlText(
        part.length() == tokens.size()
            ? replaced
            : replaced.subList(positions[part.start()], positions[part.end() - 1] + 1));
  }

  /** The columns that a query orders, under the names that they have in what it reads. */
  public List<String> orderedByQuery() {
    Map<String, List<String>> aliases = aliases();
    List<String> ordered = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      for (String name : names(operands.leaves(orderedAt(i)).stream())) {
        List<String> sources = knowsAliases(i) ? aliases.get(Token.fold(name)) : null;
        ordered.addAll(sources == null ? List.of(name) : sources);
      }
    }
    return ordered;
  }

  /** The columns that a query's selects name, in lower case, with those that each hands on. */
  public Map<String, List<String>> aliases() {
    return byAlias(values -> names(operands.leaves(values).stream()));
  }

  /** The same names, with the columns whose text each may give, as it is or reworked. */
  public Map<String, List<String>> textsByAlias() {
    return byAlias(values -> values.stream().flatMap(value -> textsGiven(value).stream()).toList());
  }

  private Map<String, List<String>> byAlias(Function<List<Span>, List<String>> columns) {
    return named().entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> columns.apply(entry.getValue())));
  }

  private Map<String, List<Span>> named() {
    Map<String, List<Span>> named = new HashMap<>();
    for (int i = 0; i < tokens.size(); i++) {
      for (Span item : operands.is(i, "select") ? selected(i) : List.<Span>of()) {
        Span value = withoutAlias(item);
        if (!value.equals(item)) {
          named
              .computeIfAbsent(
                  Token.fold(tokens.get(item.end() - 1).name()), name -> new ArrayList<>())
              .add(value);
        }
      }
    }
    return named;
  }

  /** A plain select's own names count only in its order by. */
  private boolean knowsAliases(int position) {
    return (operands.is(position, "order") && !operands.isInBrackets(position))
        || tokens.stream().filter(token -> token.is("select")).count() > 1;
  }

  private List<String> textsGiven(Span value) {
    return names(
        operands.choices(List.of(value)).stream()
            .flatMap(
                choice ->
                    operands.reworksText(choice)
                        ? operands.columnsIn(choice).stream()
                        : operands.leaf(choice).stream()));
  }

  private Optional<ReworkedText> reworked(List<Span> ordered, Function<Leaf, Owner> ownerOf) {
    Map<Span, List<Leaf>> texts = new LinkedHashMap<>();
    for (Span choice : operands.choices(ordered)) {
      Leaf leaf = operands.leaf(choice).orElse(null);
      if (leaf != null && leaf.token().isName()) {
        if (ownerOf.apply(leaf) == Owner.UNKNOWN) {
          texts.put(choice, List.of(leaf));
        }
      } else if (leaf != null || isString(choice)) {
        texts.put(choice, List.of());
      } else if (operands.reworksText(choice)) {
        List<Leaf> columns = operands.columnsIn(choice);
        if (columns.stream().map(ownerOf).noneMatch(Owner.ANOTHER_TABLE::equals)) {
          texts.put(choice, columns);
        }
      }
    }
    List<String> columns = names(texts.values().stream().flatMap(List::stream));
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(new ReworkedText(columns, sqlOf -> written(texts, sqlOf)));
  }

  private List<String> written(Map<Span, List<Leaf>> texts, UnaryOperator<String> sqlOf) {
    Map<Span, String> replacements = new HashMap<>();
    texts.values().stream()
        .flatMap(List::stream)
        .forEach(leaf -> replacements.put(leaf.span(), sqlOf.apply(leaf.token().name())));
    return texts.keySet().stream().map(text -> "(" + replaced(text, replacements) + ")").toList();
  }

  private boolean isString(Span operand) {
    return operand.length() == 1 && tokens.get(operand.start()).kind() == Token.Kind.STRING;
  }

  /** For each place that orders values, those that meet there. */
  private List<List<Leaf>> sites() {
    return IntStream.range(0, tokens.size()).mapToObj(i -> operands.leaves(orderedAt(i))).toList();
  }

  private List<Span> orderedAt(int i) {
    if (isComparison(i)) {
      return List.of(operands.before(i), operands.from(operands.is(i + 1, "=") ? i + 2 : i + 1));
    }
    if (operands.is(i, "between")) {
      Span lowest = operands.from(operands.is(i + 1, "symmetric") ? i + 2 : i + 1);
      return List.of(
          operands.before(operands.is(i - 1, "not") ? i - 1 : i),
          lowest,
          operands.from(lowest.end() + 1));
    }
    if (operands.is(i, "order") && operands.is(i + 1, "by")) {
      return operands.listFrom(i + 2, AFTER_ORDER).stream()
          .map(item -> byPosition(operands.from(item.start())))
          .toList();
    }
    if (operands.is(i + 1, "(") && operands.isAny(i, BY_SECOND_ARGUMENT)) {
      return operands.arguments(i + 1).stream().skip(1).toList();
    }
    return operands.is(i + 1, "(") && operands.isAny(i, BY_ALL_ARGUMENTS)
        ? operands.arguments(i + 1)
        : List.of();
  }

  private boolean isComparison(int i) {
    int after = operands.is(i + 1, "=") || operands.is(i + 1, "-") ? i + 2 : i + 1;
    return (operands.is(i, "<") || operands.is(i, ">"))
        && !operands.isAny(i - 1, OPERATOR_PARTS)
        && !operands.is(i - 1, "-")
        && !operands.is(i - 1, "=")
        && !operands.isAny(after, OPERATOR_PARTS);
  }

  /** What {@code order by 2} stands for; any other key is itself. */
  private Span byPosition(Span key) {
    if (key.length() != 1 || !tokens.get(key.start()).text().matches("[1-9][0-9]{0,3}")) {
      return key;
    }
    int position = Integer.parseInt(tokens.get(key.start()).text());
    return IntStream.range(0, key.start())
        .filter(i -> operands.is(i, "select") && !operands.isInBrackets(i))
        .mapToObj(this::selected)
        .filter(items -> items.size() >= position)
        .map(items -> withoutAlias(items.get(position - 1)))
        .findFirst()
        .orElse(key);
  }

  private List<Span> selected(int select) {
    return operands.listFrom(
        operands.is(select + 1, "distinct") ? select + 2 : select + 1, AFTER_SELECTED);
  }

  private Span withoutAlias(Span item) {
    int last = item.end() - 1;
    if (item.length() < 2 || !tokens.get(last).isName() || operands.is(last, "end")) {
      return item;
    }
    if (operands.is(last - 1, "as")) {
      return new Span(item.start(), last - 1);
    }
    boolean afterValue =
        operands.is(last - 1, ")") || tokens.get(last - 1).kind() != Token.Kind.SYMBOL;
    return afterValue ? new Span(item.start(), last) : item;
  }

  private boolean isInput(Leaf leaf) {
    return leaf.token().isName() && ownerOf(leaf) == Owner.INPUT;
  }

  /** In a subquery, a bare name is the input's only if nothing in there has such a column. */
  private Owner ownerOf(Leaf leaf) {
    Token qualifier = leaf.qualifier();
    if (qualifier != null) {
      return qualifier.name().equalsIgnoreCase(ColumnNames.INPUT)
          ? Owner.INPUT
          : Owner.ANOTHER_TABLE;
    }
    Span subquery = operands.subqueryAround(leaf.span().start()).orElse(null);
    if (subquery == null) {
      return Owner.INPUT;
    }
    List<Optional<List<String>>> tables =
        operands.tablesIn(subquery).stream().map(columnsOf).toList();
    Stream<String> taken =
        Stream.concat(
            named().keySet().stream(),
            tables.stream().flatMap(Optional::stream).flatMap(List::stream));
    if (taken.anyMatch(leaf.token().name()::equalsIgnoreCase)) {
      return Owner.ANOTHER_TABLE;
    }
    return tables.stream().allMatch(Optional::isPresent) ? Owner.INPUT : Owner.UNKNOWN;
  }

  private static List<String> names(Stream<Leaf> leaves) {
    return leaves.map(Leaf::token).filter(Token::isName).map(Token::name).distinct().toList();
  }
}
