package io.sluice.core.target.history;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Sql;
import io.sluice.core.target.TargetRowsSql;
import io.sluice.core.target.TargetTables;
import io.sluice.core.target.WriteRefusedException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Writes versions, and verifies each statement's row count. Values are SQL by the name of their
 * column, and {@code rows} is what follows {@code from}.
 *
 * @param target the table as it really is
 */
record VersionWrites(Session session, VersionTable table, TableShape target) {
  /** The values of the columns that a row's versions share. */
  static Map<String, String> key(VersionTable table, String alias) {
    Map<String, String> values = new LinkedHashMap<>();
    Iterator<String> key = table.key(alias).iterator();
    table.entity().forEach(column -> values.put(column.name(), key.next()));
    return values;
  }

  /** The values by which the version with this alias is found. */
  static Map<String, String> identity(VersionTable table, String alias) {
    Map<String, String> values = key(table, alias);
    Iterator<String> surrogate = Sql.of(alias, table.surrogate()).iterator();
    table.shape().primaryKey().forEach(column -> values.put(column, surrogate.next()));
    if (table.surrogate().isEmpty()) {
      values.put(table.time().name(), alias + ".sl_from");
    }
    return values;
  }

  static String selected(VersionTable table, Map<String, String> values) {
    return Sql.list(
        Sql.named(List.copyOf(values.values()), table.load().quoted(List.copyOf(values.keySet()))));
  }

  /** Adds a version from {@code sl_at} for each of the rows with this alias. */
  void insert(String alias, String end, Function<TableColumn, String> value, String rows) {
    Map<String, String> values = key(table, alias);
    values.put(table.time().name(), alias + ".sl_at");
    values.putAll(table.ending(end));
    table.values().forEach(column -> values.put(column.name(), value.apply(column)));
    String order = "order by %s, %s.sl_at".formatted(Sql.list(table.key(alias)), alias);
    if (table.load().isDryRun()) {
      TargetRowsSql.makeUpIdentities(table.load(), target, target.name(), order, values);
    }
    verified(
        "inserted",
        rows,
        () ->
            tables()
                .insert(target, List.copyOf(values.keySet()), query(values, rows) + "\n" + order));
  }

  /** Changes the versions with this alias. */
  void update(String alias, Map<String, String> changes, String rows) {
    verified("updated", rows, () -> set(identity(table, alias), changes, rows));
  }

  /** Changes all versions of the rows' keys. */
  void overwrite(String alias, Map<String, String> changes, String rows) {
    if (!changes.isEmpty() && session.exists(rows)) {
      set(key(table, alias), changes, rows);
    }
  }

  void delete(String alias, String rows) {
    Map<String, String> identity = identity(table, alias);
    verified(
        "deleted",
        rows,
        () -> tables().delete(target, List.copyOf(identity.keySet()), query(identity, rows)));
  }

  private long set(Map<String, String> key, Map<String, String> changes, String rows) {
    Map<String, String> values = new LinkedHashMap<>(changes);
    values.putAll(key);
    List<String> columns =
        changes.keySet().stream().filter(column -> !key.containsKey(column)).toList();
    return tables().update(target, List.copyOf(key.keySet()), columns, query(values, rows));
  }

  private void verified(String done, String rows, LongSupplier write) {
    long expected = session.number("select count(*) from " + rows);
    if (expected > 0) {
      WriteRefusedException.requireCount(target.name(), done, expected, write.getAsLong());
    }
  }

  private String query(Map<String, String> values, String rows) {
    return "select %s\nfrom %s".formatted(selected(table, values), rows);
  }

  private TargetTables tables() {
    return new TargetTables(session, table.load());
  }
}
