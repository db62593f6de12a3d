package io.sluice.core.plan;

import io.sluice.core.SluiceException;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.Lookup;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.sql.ColumnNames;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.Token;
import io.sluice.spi.yaml.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Under {@code insert_missing}, a row with no match awaits an inferred member. */
final class AwaitingMembers extends Awaiting {
  private static final String FIRST_DAY = "1900-01-01";

  private final TableShape table;
  private final @Nullable VersionJoin versions;
  private final boolean hasVersions;

  /** A member's values, given where a row has those that it seeks. */
  private final Map<String, Function<List<String>, String>> values = new LinkedHashMap<>();

  AwaitingMembers(Planning planning, Sought sought, Lookup lookup, @Nullable VersionJoin versions) {
    super(planning, sought);
    this.table = sought.table();
    this.versions = versions;
    Origin origin = lookup.origin().at("insert_missing");
    if (table.unwritable() != null) {
      throw origin.invalid("insert_missing: " + table.unwritable());
    }
    if (lookup.where() != null
        && !planning.written(lookup.where(), origin).parameters().isEmpty()) {
      throw origin.invalid(
          "insert_missing cannot go with a parameter in the lookup's 'where'. Leave the parameter out, or load the missing rows in a step of their own.");
    }
    sought
        .columns()
        .forEach(
            column -> values.put(column, given -> given.get(sought.columns().indexOf(column))));
    Objects.requireNonNull(lookup.insertMissing())
        .forEach((column, sql) -> give(column, sql, origin.at(column)));
    Optional<Strategy> history = planning.historyOf(table);
    this.hasVersions = versions != null || history.isPresent();
    history.ifPresent(
        strategy -> {
          strategy
              .openEnd(planning.conversions(), table)
              .forEach((column, sql) -> values.putIfAbsent(column, given -> sql));
          startEarly(
              Planning.column(table, strategy.time().orElseThrow().column(), origin, "history"));
        });
    if (versions != null) {
      startEarly(versions.from());
    }
    for (TableColumn column : table.columns()) {
      if (column.isMandatory() && !values.containsKey(column.name())) {
        throw origin.invalid(
            "insert_missing: %s is NOT NULL in %s and has no default. Give it a value here."
                .formatted(column.name(), table.name()));
      }
    }
  }

  /** A key that has versions, but none that fits, is no missing member. */
  @Override
  String join() {
    List<String> match = sought.columns().stream().map(planning.syntax()::quote).toList();
    return !hasVersions
        ? ""
        : "\nleft join (select distinct %s from %s) sl_members%d on %s"
            .formatted(
                Sql.list(Sql.named(match, present())),
                planning.syntax().table(planning.rowsOf(table.name())),
                sought.number(),
                Sql.equal(present(), sought.values()));
  }

  @Override
  String number(String missed) {
    return Sql.when(
        awaits(missed),
        "dense_rank() over (partition by %s order by %s)"
            .formatted(matches(missed), Sql.list(sought.values())));
  }

  @Override
  String matches(String missed) {
    return Sql.when(awaits(missed), "1");
  }

  @Override
  Optional<String> known(TableColumn column) {
    return Optional.ofNullable(values.get(column.name()))
        .map(value -> value.apply(sought.values()))
        .or(
            () ->
                Optional.of(column.knownDefault(planning.conversions()))
                    .filter(unused -> column.hasKnownDefault()));
  }

  @Override
  void cannotWaitFor(TableColumn column, Origin origin) {
    throw origin.invalid(
        "columns: an inferred member gets its %s only when it is written, so no expression can work on it. Assign it as it is, if it is a generated key, or give it a value under insert_missing."
            .formatted(column.name()));
  }

  /**
   * A history works out what such a row keeps of the version before it while the placeholder still
   * stands.
   */
  @Override
  void settle(
      List<MappedColumn> filled,
      Set<TableColumn> used,
      Set<String> placeheld,
      Set<String> inherited) {
    for (MappedColumn column : filled) {
      if (planning.step().strategy().time().isPresent()
          && drawn().containsKey(column.name())
          && column.omission() != MappedColumn.Omission.NEVER) {
        throw SluiceException.failed(
            "insert_missing cannot fill %s of a history while some rows lack the columns that it matches. Add them to the source"
                .formatted(column.name()));
      }
    }
  }

  @Override
  Optional<Awaited> plan(Rule rule, String source, Set<TableColumn> used) {
    Map<String, String> member = new LinkedHashMap<>();
    values.forEach(
        (column, value) ->
            member.put(
                column, value.apply(Awaited.sought(sought.number(), sought.columns().size()))));
    return Optional.of(
        new Awaited(
            rule,
            table,
            source,
            sought.columns(),
            sought.inputs(),
            drawn(),
            member,
            List.of(),
            false));
  }

  private String awaits(String missed) {
    return Sql.and(
        missed,
        Sql.noneNull(sought.values()),
        hasVersions ? present().get(0) + " is null" : Sql.TRUE,
        versions == null ? Sql.TRUE : versions.isNotBefore(known(versions.from()).orElseThrow()));
  }

  private List<String> present() {
    return Sql.numbered("sl_member" + sought.number() + "_", sought.columns().size());
  }

  private void startEarly(TableColumn from) {
    SqlType type = from.type();
    String start =
        switch (type.kind()) {
          case DATE -> FIRST_DAY;
          case TIMESTAMP -> FIRST_DAY + " 00:00:00";
          // MariaDB's and MySQL's begin here.
          case TIMESTAMP_WITH_ZONE -> "1970-01-01 00:00:01+00";
          default -> "0";
        };
    values.putIfAbsent(from.name(), given -> planning.conversions().literal(start, type));
  }

  /** The expression may name the matched columns. */
  private void give(String written, String sql, Origin origin) {
    TableColumn column = Planning.column(table, written, origin, "insert_missing");
    if (values.containsKey(column.name()) || column.fill() == TableColumn.Fill.COMPUTED) {
      throw origin.invalid(
          "insert_missing: '%s' gets its value from the match, or from the database. Remove it here."
              .formatted(column.name()));
    }
    List<Token> tokens = planning.expression(sql, origin).tokens();
    Function<List<String>, String> expression =
        given ->
            IntStream.range(0, tokens.size())
                .mapToObj(
                    i ->
                        Optional.of(tokens.get(i))
                            .filter(token -> ColumnNames.mayNameInput(tokens, i))
                            .flatMap(
                                token ->
                                    InputNames.findAsSpelled(
                                        sought.columns(), Function.identity(), token.name()))
                            .map(name -> given.get(sought.columns().indexOf(name)))
                            .orElse(tokens.get(i).text()))
                .collect(Collectors.joining("", "(", ")"));
    List<String> names = Awaited.sought(sought.number(), sought.columns().size());
    SqlType type =
        planning.typeOf(
            expression.apply(names),
            "(select %s from %s) m"
                .formatted(
                    Sql.list(
                        Sql.named(
                            sought.columns().stream().map(planning.syntax()::quote).toList(),
                            names)),
                    planning.syntax().table(table.name())),
            origin,
            "insert_missing");
    values.put(
        column.name(),
        given ->
            "("
                + planning.conversions().convert(expression.apply(given), type, column.type())
                + ")");
  }
}
