package io.sluice.core.target;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.Awaited;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Gives the rows that are about to be written what they have {@link Awaited}. It goes by the values
 * that a row seeks and never by its placeholders, so it can be repeated after a rollback.
 */
record AwaitedRows(Session session, JudgedRows delta) {
  /**
   * Inserts the members that the judged rows which meet a condition await, and replaces those rows'
   * placeholders.
   */
  void provide(String condition) {
    for (Awaited lookup : lookups()) {
      String rows = awaiting(lookup, Sql.and(condition, "not sl_delete"));
      if (!session.exists(rows + " w")) {
        continue;
      }
      if (lookup.infers()) {
        infer(lookup, rows);
      }
      if (session.exists(unmatched(lookup, rows))) {
        throw new WriteRefusedException(
            WriteRefusedException.Cause.OTHER,
            "the lookup %s does not find the row that was to be added to %s. See that its values meet the lookup's 'where'"
                .formatted(lookup.rule().name(), lookup.table().name()));
      }
      replace(lookup, delta.table(), rows);
    }
  }

  /**
   * Comes after a chunk's rows have been written, and leaves no placeholder in the keys that the
   * error stack stores.
   */
  void conclude(Range range) {
    provide(Sql.and(delta.within(range), Verdict.isAny(Verdict.UNCHANGED)));
    PlannedStep load = delta.load();
    for (Awaited lookup : lookups()) {
      if (load.keys().names().stream().anyMatch(lookup.drawn()::containsKey)) {
        String rows = awaiting(lookup, delta.within(range));
        replace(lookup, delta.table(), rows);
        replace(lookup, new MappedRows(load).table(), rows);
        delta.update(
            session,
            Map.of(SystemColumn.KEY.sql(), "s.sl_real"),
            "select m.sl_row as sl_hit, %s as sl_real from %s m where %s"
                .formatted(
                    load.keys().rowKey(),
                    new MappedRows(load).relation(),
                    "sl_row in (select sl_row from %s w)".formatted(rows)));
      }
    }
  }

  private void infer(Awaited lookup, String rows) {
    PlannedStep load = delta.load();
    String missing =
        "(select distinct %s from %s) m"
            .formatted(Sql.list(lookup.sought()), unmatched(lookup, rows));
    if (!session.exists(missing)) {
      return;
    }
    new InferredMembers(session, load, lookup.table(), lookup.matched())
        .remember(lookup.sought(), missing);
    Map<String, String> values = new LinkedHashMap<>(Objects.requireNonNull(lookup.member()));
    String order = "order by " + Sql.list(lookup.sought());
    if (load.isDryRun()) {
      TargetRowsSql.makeUpIdentities(load, lookup.table(), lookup.table().name(), order, values);
    }
    List<String> columns = List.copyOf(values.keySet());
    new TargetTables(session, load)
        .insert(
            lookup.table(),
            columns,
            "select %s from %s %s"
                .formatted(
                    Sql.list(Sql.named(List.copyOf(values.values()), load.quoted(columns))),
                    missing,
                    order));
  }

  /** A row whose member is not there gets nulls. */
  private void replace(Awaited lookup, WorkTable table, String rows) {
    PlannedStep load = delta.load();
    Map<String, String> assignments = new LinkedHashMap<>();
    List<String> values = new ArrayList<>(List.of("w.sl_row as sl_hit"));
    lookup
        .drawn()
        .forEach(
            (name, column) -> {
              MappedColumn target = load.transform().find(name).orElseThrow();
              TableColumn found = lookup.table().column(column);
              String real = "sl_real" + target.position();
              assignments.put(target.value(), "s." + real);
              values.add(
                  load.conversions()
                          .convert(held(lookup, column), found.type(), target.column().type())
                      + " as "
                      + real);
            });
    if (!assignments.isEmpty()) {
      session.execute(
          load.syntax()
              .update(
                  table.toString(),
                  assignments,
                  "(select %s from %s)".formatted(Sql.list(values), beside(lookup, rows)),
                  "t.sl_row = s.sl_hit"));
    }
  }

  private String awaiting(Awaited lookup, String condition) {
    return "(select sl_row, %s from %s m where %s and sl_row in (select sl_row from %s where %s))"
        .formatted(
            Sql.list(lookup.sought()),
            new MappedRows(delta.load()).relation(),
            lookup.awaits(),
            delta.table(),
            condition);
  }

  private String unmatched(Awaited lookup, String rows) {
    return "%s where %s is null"
        .formatted(beside(lookup, rows), held(lookup, lookup.matched().get(0)));
  }

  /**
   * What follows {@code from} for those rows {@code w}, each with the row that the table has for it
   * now.
   */
  private String beside(Awaited lookup, String rows) {
    List<String> columns =
        Stream.concat(lookup.matched().stream(), lookup.drawn().values().stream())
            .distinct()
            .toList();
    return "%s w left join (select %s from %s) f on %s"
        .formatted(
            rows,
            Sql.list(
                Sql.named(
                    delta.load().quoted(columns),
                    columns.stream().map(column -> held(lookup, column)).toList())),
            lookup.source(),
            Sql.equal(
                lookup.matched().stream().map(column -> held(lookup, column)).toList(),
                lookup.sought()));
  }

  private static String held(Awaited lookup, String column) {
    return "sl_has" + lookup.table().columns().indexOf(lookup.table().column(column));
  }

  /** The delta is whole wherever a row awaits another. */
  private List<Awaited> lookups() {
    return delta.whole() ? delta.load().transform().awaited() : List.of();
  }
}
