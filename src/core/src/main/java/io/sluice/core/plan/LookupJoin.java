package io.sluice.core.plan;

import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.StoredValues;
import io.sluice.core.mapping.AsOf;
import io.sluice.core.mapping.Lookup;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One lookup, as a join that gives each input row at most one row. */
final class LookupJoin {
  private final Planning planning;
  private final String alias;
  private final Lookup lookup;
  private final TableShape table;
  private final int number;
  private final Variants where;
  private final List<String> matchColumns = new ArrayList<>();
  private final List<Integer> matchInputs = new ArrayList<>();
  private final List<String> matchValues = new ArrayList<>();
  private final List<String> matchGiven = new ArrayList<>();
  private final Map<String, String> sought = new LinkedHashMap<>();

  private final Map<TableColumn, String> defaults = new HashMap<>();
  private final Set<TableColumn> used = new LinkedHashSet<>();
  private final Set<String> fed = new HashSet<>();
  private final @Nullable VersionJoin versions;
  private final @Nullable Awaiting awaiting;

  LookupJoin(
      Planning planning,
      InputScope inputs,
      String alias,
      Lookup lookup,
      TableShape target,
      List<Assignments.Assignment> assignments) {
    this.planning = planning;
    this.alias = alias;
    this.lookup = lookup;
    this.table = planning.table(lookup.table(), lookup.origin().at("table"));
    this.number = planning.nextRule();
    String narrowing = lookup.where();
    Origin whereOrigin = lookup.origin().at("where");
    this.where = planning.variants(narrowing == null ? Sql.TRUE : narrowing, whereOrigin);
    if (narrowing != null) {
      planning.requireCondition(where.present().toString(), source(), whereOrigin, "where");
    }
    lookup.match().forEach((column, input) -> match(inputs, column, input));
    lookup.defaults().forEach(this::defaultTo);
    Awaiting.Sought seeks =
        new Awaiting.Sought(number, table, matchColumns, matchValues, List.copyOf(matchInputs));
    AsOf asOf = lookup.asOf();
    this.versions =
        asOf == null
            ? null
            : new VersionJoin(planning, inputs, table, asOf, lookup.origin().at("as_of"));
    if (asOf != null && versions != null) {
      versions.input().ifPresent(matchInputs::add);
      sought.put("a version at " + asOf.at(), versions.shown());
    }
    boolean isTarget = table.name().equals(target.name());
    if (lookup.insertMissing() != null && (isTarget || planning.step().file() != null)) {
      throw lookup
          .origin()
          .at("insert_missing")
          .invalid(
              "insert_missing needs a step that loads another table than the lookup's. Remove it: a row with no match then waits in the error stack.");
    }
    this.awaiting =
        lookup.insertMissing() != null
            ? new AwaitingMembers(planning, seeks, lookup, versions)
            : isTarget && narrowing == null && asOf == null
                ? AwaitingParents.of(planning, seeks, assignments).orElse(null)
                : null;
  }

  String alias() {
    return alias;
  }

  List<Integer> inputs() {
    return matchInputs;
  }

  /** The column that holds a value of the row found. */
  String column(String written, Origin origin) {
    TableColumn column = Planning.column(table, written, origin, "lookup " + alias);
    used.add(column);
    return valueOf(column);
  }

  /** Refuses the expression of a key column, if a default can become its value. */
  void refuseDefaultIn(String keyColumn, String expression) {
    List<Token> tokens = SqlText.of(expression, planning.syntax().lexicon()).significant();
    for (TableColumn column : used) {
      if (defaults.containsKey(column)
          && tokens.stream().anyMatch(token -> token.is(valueOf(column)))) {
        throw lookup
            .origin()
            .at("default")
            .invalid(
                "default: %s.%s feeds the key column '%s', so a row with no match would load again under its real key once it has one. Remove the default: such a row then waits in the error stack."
                    .formatted(alias, column.name(), keyColumn));
      }
    }
  }

  /** Hears that a target column's expression uses it. */
  void feeds(TableColumn target, String expression, Origin origin) {
    fed.add(target.name());
    List<Token> tokens = SqlText.of(expression, planning.syntax().lexicon()).significant();
    for (TableColumn column : used) {
      if (awaiting != null && tokens.stream().anyMatch(token -> token.is(valueOf(column)))) {
        awaiting.feeds(target, tokens, column, valueOf(column), origin);
      }
    }
  }

  /** Lets a step's lookups know of each other, once its columns are planned. */
  static void settle(List<LookupJoin> lookups, List<MappedColumn> filled) {
    Set<String> placeheld = new HashSet<>();
    Set<String> inherited = new HashSet<>();
    for (LookupJoin lookup : lookups) {
      placeheld.addAll(lookup.awaiting == null ? Set.of() : lookup.awaiting.drawn().keySet());
      inherited.addAll(lookup.awaiting instanceof AwaitingParents ? lookup.fed : Set.of());
    }
    for (LookupJoin lookup : lookups) {
      if (lookup.awaiting != null) {
        lookup.awaiting.settle(filled, lookup.used, placeheld, inherited);
      }
    }
  }

  /** The columns that staged rows need for it. */
  List<Column> attached() {
    return awaiting == null ? List.of() : awaiting.attached(used);
  }

  Transform.Match match(boolean feedsKey, Rule rule) {
    String written =
        "%s %s where %s"
            .formatted(
                planning.syntax().table(table.name()),
                quotedAlias(),
                Sql.and(
                    "(" + where.present() + ")", versions == null ? Sql.TRUE : versions.lasts()));
    return new Transform.Match(
        alias,
        table.name().toString(),
        matches(),
        lookup.required(),
        feedsKey,
        awaiting == null ? null : awaiting.plan(rule, written, used).orElse(null));
  }

  String join() {
    return tableJoin() + (awaiting == null ? "" : awaiting.join());
  }

  private String tableJoin() {
    List<String> keys = Sql.numbered("sl_match" + number + "_", matchColumns.size());
    String matched =
        Sql.and(
            Sql.equal(keys, matchValues), versions == null ? Sql.TRUE : versions.meets(joined()));
    List<SqlText> variants = where.all();
    if (variants.size() == 1) {
      return "left join (%s) %s on %s".formatted(rows(keys, where.present()), joined(), matched);
    }
    String rows =
        IntStream.range(0, variants.size())
            .mapToObj(
                i ->
                    "select %d as sl_variant, v.* from (%s) v"
                        .formatted(i, rows(keys, variants.get(i))))
            .collect(Collectors.joining("\nunion all "));
    return "left join (%1$s) %2$s on %3$s and %2$s.sl_variant = %4$s"
        .formatted(
            rows,
            joined(),
            matched,
            where.choose(variant -> Integer.toString(variants.indexOf(variant))));
  }

  /** The table's rows that meet a condition, one for each set of match values. */
  private String rows(List<String> keys, SqlText narrowing) {
    String condition = awaiting instanceof AwaitingParents ? awaiting.sees() : narrowing.toString();
    Syntax syntax = planning.syntax();
    List<String> match = matchColumns.stream().map(syntax::quote).toList();

    List<String> columns = new ArrayList<>(Sql.named(match, keys));
    used.forEach(column -> columns.add(syntax.quote(column.name()) + " as " + valueOf(column)));
    if (versions != null) {
      return versions.rows(columns, match, "%s where (%s)".formatted(source(), condition));
    }
    return table.isUniqueOn(matchColumns, syntax)
        ? "select %s, 1 as sl_matches from %s where (%s)"
            .formatted(Sql.list(columns), source(), condition)
        : """
              select * from (
                select %1$s, count(*) over (partition by %2$s) as sl_matches, row_number() over (partition by %2$s) as sl_nth
                from %3$s where (%4$s)) numbered
              where sl_nth = 1"""
            .formatted(Sql.list(columns), Sql.list(match), source(), condition);
  }

  /** The columns that the join adds. */
  List<String> columns() {
    String found = versions == null ? joined() + ".sl_matches" : versions.matches(joined());
    String missed = found + " is null";
    String awaited = awaiting == null ? "" : ", " + awaiting.matches(missed);
    List<String> columns = new ArrayList<>();
    columns.add(
        "%s as %s"
            .formatted(
                Sql.when(Sql.and(matchGiven), "coalesce(" + found + awaited + ", 0)"), matches()));
    for (TableColumn column : used) {
      String value = joined() + "." + valueOf(column);
      String fallback = defaults.get(column);
      if (fallback != null) {
        value =
            "case when %s then %s else %s end"
                .formatted(Sql.and(missed, Sql.and(matchGiven)), fallback, value);
      }
      if (awaiting != null) {
        value =
            "case when %s and %s is not null then %s else %s end"
                .formatted(missed, awaiting.matches(missed), awaiting.value(column, missed), value);
      }
      columns.add(value + " as " + valueOf(column));
    }
    if (awaiting != null) {
      columns.add(awaiting.number(missed) + " as " + Awaited.number(number));
      columns.addAll(Sql.named(matchValues, Awaited.sought(number, matchValues.size())));
    }
    return columns;
  }

  Rule rule(InputScope inputs) {
    Texts texts = planning.texts();

    String outcome =
        "case when %s = 0 then %s else %s end"
            .formatted(
                matches(),
                texts.literal(table.name() + " has no row with "),
                texts.literal(table.name() + " has several rows with "));
    List<String> names = inputs.names(matchInputs);
    return new Rule(
        number,
        Rule.Kind.LOOKUP,
        alias,
        names,
        names,
        "%s row of %s matches"
            .formatted(lookup.required() ? "exactly one" : "at most one", table.name()),
        matches() + (lookup.required() ? " <> 1" : " > 1"),
        texts.concat(outcome, texts.shown(sought)),
        false);
  }

  private void match(InputScope inputs, String lookupColumn, String inputColumn) {
    Origin origin = lookup.origin().at("match", lookupColumn);
    TableColumn column = Planning.column(table, lookupColumn, origin, "match");
    int input = inputs.require(inputColumn, origin, "match");
    InputScope.Value value = inputs.as(input, column.type());
    matchInputs.add(input);
    sought.put(column.name(), inputs.arrived(input));
    matchColumns.add(column.name());
    matchValues.add("(" + value.sql() + ")");
    // A value that cannot be of the column's type is one that the table does not have.
    matchGiven.add(Sql.or("(" + value.sql() + ") is not null", value.unfit()));
  }

  private void defaultTo(String name, String text) {
    Origin origin = lookup.origin().at("default", name);
    TableColumn column = Planning.column(table, name, origin, "default");
    String canonical =
        column.type().kind() == SqlType.Kind.OTHER
            ? text
            : StoredValues.convert(text, column.type());
    if (canonical == null) {
      throw origin.invalid(
          "default: '%s' is no value for %s, which is %s."
              .formatted(text, column.name(), column.type().sql()));
    }
    defaults.put(column, planning.conversions().literal(canonical, column.type()));
  }

  private String source() {
    return planning.syntax().table(planning.rowsOf(table.name())) + " " + quotedAlias();
  }

  private String quotedAlias() {
    return planning.syntax().quote(alias.toLowerCase(Locale.ROOT));
  }

  private String joined() {
    return "sl_lookup" + number;
  }

  private String matches() {
    return "sl_matches" + number;
  }

  private String valueOf(TableColumn column) {
    return "sl_found" + number + "_" + table.columns().indexOf(column);
  }
}
