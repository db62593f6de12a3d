package io.sluice.core.check;

import io.sluice.core.Plurals;
import io.sluice.core.database.Session;
import io.sluice.core.plan.Keys;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The target rows that {@code delete_missing} deletes, by key. */
public record MissingRows(PlannedStep load) {

  /** How many they are, and why they are fewer than the input lacks. */
  record Found(long rows, @Nullable String warning) {}

  public WorkTable table() {
    return load.table("missing");
  }

  /** The condition, over the target's columns, for the rows that may be deleted. */
  public String slice(Session session) {
    String condition = load.step().deleteWithin();
    return condition == null
        ? Sql.TRUE
        : "(" + load.run().parameters().nested(session, condition) + ")";
  }

  /** The target's rows that may be deleted. */
  String candidates(Session session) {
    return load.step().deleteWithin() == null
        ? load.target()
        : "(select * from %s %s where %s)"
            .formatted(load.target(), load.plan().checks().layers().alias(), slice(session));
  }

  Found find(Session session, Extract extract, Asides asides) {
    if (!load.deletesMissing()) {
      return new Found(0, null);
    }
    if (extract.read() == 0) {
      return new Found(0, "delete_missing deleted nothing, because the source has no rows");
    }
    long absent = findAbsent(session, asides);
    long spared = absent == 0 ? 0 : new IncompleteKeys(load, asides).spare(session, table());
    return new Found(
        absent - spared,
        spared == 0
            ? null
            : "delete_missing kept %s, which a rejected row may stand for: its key (%s) cannot be read. Fix or discard that row"
                .formatted(
                    Plurals.count(spared, "missing row"), Sql.list(load.plan().keys().names())));
  }

  private long findAbsent(Session session, Asides asides) {
    Keys keys = load.plan().keys();
    List<String> columns = keys.names().stream().map(load.syntax()::quote).toList();
    List<String> carried = keys.values();

    return table()
        .fill(
            session,
            """
            select %s, %s as sl_key, %s as sl_level from %s t
            left join (select %s from %s m where %s) brought on %s
            where brought.%s is null"""
                .formatted(
                    Sql.list(Sql.named(columns, carried)),
                    keys.ofTargetRow(load.dialect()),
                    load.resumes() || load.plan().referencesItself()
                        ? JudgedRows.LATE
                        : JudgedRows.EARLY,
                    candidates(session),
                    Sql.list(keys.values()),
                    new MappedRows(load).relation(),
                    asides.isCurrent(load, "m.sl_error_id"),
                    Sql.equal(Sql.of("brought", keys.values()), Sql.of("t", columns)),
                    carried.get(0)));
  }
}
