package io.sluice.core.flow;

import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Lookup;
import io.sluice.core.mapping.Operation;
import io.sluice.core.sql.ColumnNames;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a required lookup, and the nodes after it, leave to the step that loads their rows. Only a
 * step can reject a row and take it up again, so it does the lookup itself, and with it all that
 * depends on the lookup's result. Immutable.
 *
 * @param lookups by the names of their nodes
 * @param columns the SQL of each column that the step works out, over its input and lookups
 * @param conditions what a row must meet
 * @param needed the {@linkplain InputNames#bare bare} names of the input columns that all this
 *     reads
 */
record DeferredWork(
    Lexicon lexicon,
    Map<String, Lookup> lookups,
    Map<String, String> columns,
    List<String> conditions,
    Set<String> needed) {

  static DeferredWork none(Lexicon lexicon) {
    return new DeferredWork(lexicon, Map.of(), Map.of(), List.of(), Set.of());
  }

  boolean isEmpty() {
    return lookups.isEmpty();
  }

  /** The SQL of a column, if the step works it out. */
  Optional<String> column(String name) {
    return columns.entrySet().stream()
        .filter(column -> InputNames.bare(column.getKey()).equals(InputNames.bare(name)))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  boolean makesAny(Collection<String> names) {
    return names.stream().anyMatch(name -> column(name).isPresent());
  }

  boolean needsAny(Collection<String> names) {
    return names.stream().map(InputNames::bare).anyMatch(needed::contains);
  }

  boolean isUsedBy(String sql) {
    return makesAny(namesIn(sql));
  }

  /** In a subquery, a name may as well be another table's column, so it cannot be replaced. */
  boolean canInline(Collection<String> expressions) {
    return expressions.stream()
        .noneMatch(
            sql ->
                isUsedBy(sql)
                    && SqlText.of(sql, lexicon).tokens().stream()
                        .anyMatch(token -> token.is("select")));
  }

  /** The same SQL, over the step's input and lookups. */
  String inline(String sql) {
    List<Token> tokens = SqlText.of(sql, lexicon).nestable().tokens();
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      Optional<String> made =
          ColumnNames.mayNameInput(tokens, i) ? column(tokens.get(i).name()) : Optional.empty();
      if (made.isPresent() && i >= 2 && tokens.get(i - 1).is(".")) {
        parts.subList(i - 2, i).replaceAll(qualifier -> "");
      }
      parts.add(made.orElse(tokens.get(i).text()));
    }
    return String.join("", parts);
  }

  /** Empty where the lookup matches a column that has been worked out, which a step cannot do. */
  Optional<DeferredWork> withLookup(FlowNode node, Operation.TableLookup lookup) {
    Map<String, String> match = new LinkedHashMap<>();
    lookup.match().forEach((column, value) -> match.put(column, column(value).orElse(value)));
    if (lookup.match().values().stream()
        .flatMap(value -> column(value).stream())
        .anyMatch(sql -> sql.startsWith("("))) {
      return Optional.empty();
    }
    Map<String, Lookup> all = new LinkedHashMap<>(lookups);
    all.put(
        node.name(),
        new Lookup(
            lookup.table(), match, lookup.where(), lookup.required(), Map.of(), node.origin()));
    Map<String, String> returned = new LinkedHashMap<>();
    lookup.returned().forEach(name -> returned.put(name, quote(node.name()) + "." + quote(name)));
    return Optional.of(
        new DeferredWork(
            lexicon, all, columnsWith(returned), conditions, neededWith(lookup.match().values())));
  }

  DeferredWork withColumns(Map<String, String> expressions) {
    Map<String, String> made = new LinkedHashMap<>();
    expressions.forEach(
        (name, sql) ->
            made.put(
                name,
                column(sql.strip()).filter(found -> isName(sql)).orElse("(" + inline(sql) + ")")));
    List<String> read =
        expressions.values().stream().flatMap(sql -> namesIn(sql).stream()).toList();
    return new DeferredWork(lexicon, lookups, columnsWith(made), conditions, neededWith(read));
  }

  DeferredWork withCondition(String sql) {
    List<String> all =
        Stream.concat(conditions.stream(), Stream.of("(" + inline(sql) + ")")).toList();
    return new DeferredWork(lexicon, lookups, columns, all, neededWith(namesIn(sql)));
  }

  /** After a node has set these columns by itself. */
  DeferredWork without(Collection<String> names) {
    Set<String> replaced = names.stream().map(InputNames::bare).collect(Collectors.toSet());
    Map<String, String> kept = new LinkedHashMap<>(columns);
    kept.keySet().removeIf(name -> replaced.contains(InputNames.bare(name)));
    return new DeferredWork(lexicon, lookups, kept, conditions, needed);
  }

  /** The step, with this work added to its own. */
  LoadStep addedTo(LoadStep step, TableShape target) {
    if (isEmpty()) {
      return step;
    }
    Map<String, String> filled = new LinkedHashMap<>();
    step.columns().forEach((name, sql) -> filled.put(name, inline(sql)));
    Set<String> written =
        step.columns().keySet().stream().map(InputNames::bare).collect(Collectors.toSet());
    for (TableColumn column : target.columns()) {
      if (column.fill() != TableColumn.Fill.COMPUTED
          && !written.contains(InputNames.bare(column.name()))) {
        column(column.name()).ifPresent(sql -> filled.put(column.name(), sql));
      }
    }
    Map<String, Lookup> all = new LinkedHashMap<>(lookups);
    all.putAll(step.lookups());
    List<String> kept =
        step.filter() == null ? conditions : withCondition(step.filter()).conditions();
    return step.withTransformation(
        filled,
        all,
        kept.isEmpty() ? null : String.join(" and ", kept),
        step.deleteWhen() == null ? null : inline(step.deleteWhen()));
  }

  private Map<String, String> columnsWith(Map<String, String> made) {
    Map<String, String> all = new LinkedHashMap<>(without(made.keySet()).columns());
    all.putAll(made);
    return all;
  }

  private Set<String> neededWith(Collection<String> read) {
    return Stream.concat(
            needed.stream(),
            read.stream().filter(name -> column(name).isEmpty()).map(InputNames::bare))
        .collect(Collectors.toSet());
  }

  private boolean isName(String sql) {
    return namesIn(sql).size() == 1 && SqlText.of(sql, lexicon).significant().size() == 1;
  }

  private List<String> namesIn(String sql) {
    List<Token> tokens = SqlText.of(sql, lexicon).tokens();
    return IntStream.range(0, tokens.size())
        .filter(i -> ColumnNames.mayNameInput(tokens, i))
        .mapToObj(i -> tokens.get(i).name())
        .toList();
  }

  private String quote(String name) {
    String quote = lexicon.backticks() ? "`" : "\"";
    return quote + name.replaceAll("^\"(.+)\"$", "$1").replace(quote, quote + quote) + quote;
  }
}
