package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Keys;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Load;
import io.sluice.core.step.WorkTable;
import java.util.List;

/** The target rows that {@code delete_missing} deletes, by key. */
public record MissingRows(Load load) {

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

  /** Finds them, and returns their number. */
  long find(Session session, boolean replaces) {
    Keys keys = load.plan().keys();
    List<String> columns = keys.names().stream().map(load.syntax()::quote).toList();
    List<String> carried = keys.values();
    String current =
        replaces
            ? "not exists (select 1 from %s x where x.error_id = m.sl_error_id)"
                .formatted(Supersession.table(load))
            : Sql.TRUE;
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
                    load.resumes() || load.plan().referencesItself() ? Delta.LATE : Delta.EARLY,
                    candidates(session),
                    Sql.list(keys.values()),
                    new MappedRows(load).relation(),
                    current,
                    Sql.equal(Sql.of("brought", keys.values()), Sql.of("t", columns)),
                    carried.get(0)));
  }
}
