package io.sluice.core.target.history;

import io.sluice.core.database.Session;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.target.InferredMembers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The {@link InferredMembers} of a history table. Each is its key's first version, which the
 * earliest real row fills in place, whenever that comes. It keeps its start, since facts have found
 * it there.
 */
record Members(Session session, VersionTable table) {
  /** That the key of the row with this alias is that of a member which no row has filled. */
  String has(String alias) {
    return has(table.key(alias));
  }

  /**
   * That a row at a constant time would fill its key's member, so that no full extract until then
   * tells of the key.
   */
  String awaits(List<String> key, String time) {
    return Sql.or(has(key), firstRows().isFrom(key, time));
  }

  /** Gives members the values of the earliest of their changes, which then changes nothing more. */
  void fill(String changes, VersionWrites writes) {
    Map<String, String> values = table.ending("v.sl_to");

    table.values().forEach(column -> values.put(column.name(), "c." + table.brought(column)));
    filling(changes).ifPresent(rows -> writes.update("v", values, rows));
  }

  /**
   * The changes that are to fill a member in place of the row that did, each at the member's start
   * and with its own time as {@code sl_own}.
   */
  Optional<String> refills(String changes) {
    List<String> columns = new ArrayList<>(table.key("c"));
    columns.addAll(List.of("v.sl_from as sl_at", "c.sl_at as sl_own", "c.sl_row", "c.sl_delete"));
    table.values().forEach(column -> columns.add("c." + table.brought(column)));
    if (table.load().transform().omits()) {
      columns.add("c." + MappedColumn.OMITTED);
    }
    return refilling(changes)
        .filter(session::exists)
        .map(rows -> "(select %s from %s)".formatted(Sql.list(columns), rows));
  }

  /** Notes which changes have filled members. A delete fills none. */
  void remember(String changes) {
    refilling(changes).ifPresent(firstRows()::replace);
    filling(changes).ifPresent(firstRows()::replace);
    inferred()
        .ifPresent(
            members ->
                members.forget(
                    table.key("c"),
                    "(select * from %s c where not sl_delete) c".formatted(changes)));
  }

  /** Someone may have given a member further versions by hand. */
  private Optional<String> filling(String changes) {
    return earliest(changes, "<>", "", has("c"));
  }

  private Optional<String> refilling(String changes) {
    return earliest(changes, "<", firstRows().join("c"), firstRows().is(">= c.sl_at"));
  }

  /**
   * What follows {@code from} for each key's earliest change {@code c} that meets a condition, with
   * the version {@code v} to whose start no other compares so.
   */
  private Optional<String> earliest(
      String changes, String comparison, String join, String condition) {
    return condition.equals(Sql.FALSE)
        ? Optional.empty()
        : Optional.of(
            """
        (select c.*, row_number() over (partition by %1$s order by sl_at, sl_row) as sl_nth from %2$s c where not sl_delete) c%3$s
        join %4$s v on %5$s left join %4$s o on %6$s and o.sl_from %7$s v.sl_from
        where c.sl_nth = 1 and o.sl_k0 is null and %8$s"""
                .formatted(
                    Sql.list(table.key()),
                    changes,
                    join,
                    table.versions(),
                    table.sameKey("v", "c"),
                    table.sameKey("o", "c"),
                    comparison,
                    condition));
  }

  private String has(List<String> key) {
    return inferred().map(members -> members.has(key)).orElse(Sql.FALSE);
  }

  private Optional<InferredMembers> inferred() {
    return InferredMembers.ofTarget(session, table.load());
  }

  private FirstRows firstRows() {
    return new FirstRows(session, table);
  }
}
