package io.sluice.core.target.history;

import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.Planner;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A history table as one change sees it: unique on key and time, and with an end that is worked out
 * only as it is written. The constraints that turn on other versions are left to the database.
 */
record TargetView(History history, LoadStep step, TableShape target) {
  /** Its primary key is the surrogate key, if the table has one. */
  TableShape shape(Session session) {
    TableColumn from = history.column(target, "from", history.from());
    List<TableColumn> ends = history.endColumns(target);
    List<String> key =
        step.key().stream()
            .map(name -> Planner.column(target, name, step.origin().at("key"), "key").name())
            .toList();
    List<String> entity =
        key.subList(0, key.size() - 1).stream().filter(name -> !name.equals(from.name())).toList();
    List<String> own =
        Stream.concat(Stream.of(from), ends.stream()).map(TableColumn::name).toList();
    Syntax syntax = session.dialect().syntax();
    requireOneRoleEach(entity, own);
    requireTimes(session, from, ends.get(0));
    if (entity.isEmpty() || target.isUniqueOn(entity, syntax)) {
      throw step.origin()
          .at("key")
          .invalid(
              "key: %s can have only one row for (%s), so it has no room for versions. Name the columns that a row's versions share, and add %s to the table's unique key on them."
                  .formatted(target.name(), Sql.list(entity), from.name()));
    }
    KeySlice.requireOnlyKey(session, step, target, entity);
    List<String> withTime = Stream.concat(entity.stream(), Stream.of(from.name())).toList();
    List<String> surrogate = surrogateKey(own, syntax);
    return new TableShape(
        target.name(),
        target.columns().stream()
            .map(
                column ->
                    ends.contains(column)
                        ? new TableColumn(
                            column.name(),
                            column.type(),
                            column.nullable(),
                            TableColumn.Fill.COMPUTED,
                            null)
                        : column)
            .toList(),
        surrogate,
        Stream.concat(
                Stream.of(
                    new TableShape.UniqueKey(
                        "key",
                        withTime,
                        withTime.stream().map(syntax::quote).toList(),
                        null,
                        false)),
                target.uniqueKeys().stream()
                    .filter(
                        unique ->
                            unique.predicate() != null
                                && unique
                                    .parts()
                                    .equals(entity.stream().map(syntax::quote).toList())
                                && unique.columns().stream()
                                    .filter(name -> !entity.contains(name))
                                    .toList()
                                    .equals(List.of(own.get(own.size() - 1)))))
            .toList(),
        target.conditions(),
        target.foreignKeys().stream().filter(reference -> !reference.referencesItself()).toList(),
        target.referencedBy(),
        target.hasHiddenRules()
            || target.foreignKeys().stream().anyMatch(TableShape.ForeignKey::referencesItself)
            || target.uniqueKeys().stream()
                .anyMatch(
                    unique ->
                        !unique.columns().equals(surrogate)
                            && !unique.columns().containsAll(withTime)),
        target.unwritable());
  }

  /**
   * Whether the table has a unique index on the key of its current rows, the only partial one that
   * the view keeps.
   */
  static boolean allowsOneCurrent(TableShape view) {
    return view.uniqueKeys().stream().anyMatch(unique -> unique.predicate() != null);
  }

  private List<String> surrogateKey(List<String> own, Syntax syntax) {
    return Stream.concat(
            target.uniqueKeys().stream()
                .map(TableShape.UniqueKey::columns)
                .filter(columns -> target.isUniqueOn(columns, syntax))
                .filter(
                    columns ->
                        columns.stream()
                            .noneMatch(
                                name -> own.contains(name) || target.column(name).nullable())),
            target.columns().stream()
                .filter(column -> column.fill() == TableColumn.Fill.IDENTITY)
                .map(column -> List.of(column.name())))
        .findFirst()
        .orElse(List.of());
  }

  private void requireOneRoleEach(List<String> entity, List<String> own) {
    List<String> named = new ArrayList<>(entity.stream().distinct().toList());
    named.addAll(own);
    history
        .overwrite()
        .forEach(name -> named.add(history.column(target, "overwrite", name).name()));
    for (String name : named) {
      if (Collections.frequency(named, name) > 1) {
        throw history
            .origin()
            .invalid(
                "history: '%s' is named twice among key, from, to, current and overwrite. Keep one."
                    .formatted(name));
      }
    }
    for (String written : step.columns().keySet()) {
      Origin origin = step.origin().at("columns", written);
      String name = Planner.column(target, written, origin, "columns").name();
      if (own.indexOf(name) > 0) {
        throw origin.invalid(
            "columns: the history itself fills '%s'. Remove it here.".formatted(name));
      }
    }
  }

  private void requireTimes(Session session, TableColumn from, TableColumn to) {
    SqlType type = from.type();
    if (!(type.kind().hasDate() || type.kind().isNumber())
        || to.type().kind() != type.kind()
        || to.type().scale() != type.scale()) {
      throw history
          .origin()
          .at("from")
          .invalid(
              "history: %s and %s must have one type, a date, a timestamp or a number, but they are %s and %s. Change the table."
                  .formatted(from.name(), to.name(), type.sql(), to.type().sql()));
    }
    String end = history.openEnd();
    if (end == null && !to.nullable()) {
      throw history
          .origin()
          .at("to")
          .invalid(
              "history: %s cannot be null. Say what it holds in a version that has not ended, as in 'open_end: 9999-12-31'."
                  .formatted(to.name()));
    }
    if (end != null && !isValue(session, end, to.type())) {
      throw history
          .origin()
          .at("open_end")
          .invalid(
              "history.open_end: '%s' is no value of %s, which is %s. Write a date as in 9999-12-31."
                  .formatted(end, to.name(), to.type().sql()));
    }
  }

  private static boolean isValue(Session session, String text, SqlType type) {
    try {
      return session.exists(
          "(select %s as sl_end) e where sl_end is not null"
              .formatted(session.dialect().conversions().literal(text, type)));
    } catch (DatabaseException e) {
      if (e.failure().isCausedByRows()) {
        return false;
      }
      throw e;
    }
  }
}
