package io.sluice.core.target;

import io.sluice.core.Plurals;
import io.sluice.core.check.Asides;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Missing;
import io.sluice.core.database.Session;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.SoftDelete;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.List;

/**
 * Finds the target rows that {@code delete_missing} removes, by key.
 *
 * @param candidates the relation of those that it may remove, in the target's column names
 */
public record MissingRows(PlannedStep load, String candidates) {

  /** The condition, over the target's columns, for the rows that may be deleted. */
  public static String slice(Session session, PlannedStep load) {
    String condition = load.step().deleteWithin();
    return condition == null
        ? Sql.TRUE
        : "(" + load.run().parameters().nested(session, condition) + ")";
  }

  /**
   * Among the target's rows, or those of its slice, that are neither marked already nor inferred.
   */
  public static MissingRows inSlice(Session session, PlannedStep load) {
    List<String> key = load.quoted(load.keys().names());
    SoftDelete soft = load.plan().softDelete();
    String mayGo =
        Sql.and(
            slice(session, load),
            soft == null ? Sql.TRUE : Sql.and(Sql.not(soft.isMarked()), Sql.noneNull(key)),
            InferredMembers.ofTarget(session, load)
                .map(members -> "not " + members.has(key))
                .orElse(Sql.TRUE));
    return new MissingRows(
        load,
        mayGo.equals(Sql.TRUE)
            ? load.target()
            : "(select * from %s %s where %s)"
                .formatted(load.target(), load.checks().layers().alias(), mayGo));
  }

  public Missing find(Session session, Extract extract, Asides asides) {
    if (extract.read() == 0) {
      return new Missing(
          0, candidates, "delete_missing deleted nothing, because the source has no rows");
    }
    long absent =
        load.dialect().workspace().joiningWhole(session, () -> findAbsent(session, asides));
    long spared =
        absent == 0 ? 0 : new IncompleteKeys(load, asides).spare(session, Missing.table(load));
    return new Missing(
        absent - spared,
        candidates,
        spared == 0
            ? null
            : "delete_missing kept %s, which a rejected row may stand for: its key (%s) cannot be read. Fix or discard that row"
                .formatted(Plurals.count(spared, "missing row"), Sql.list(load.keys().names())));
  }

  private long findAbsent(Session session, Asides asides) {
    Keys keys = load.keys();
    List<String> columns = load.quoted(keys.names());
    List<String> carried = keys.values();

    return Missing.table(load)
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
                    candidates,
                    Sql.list(keys.values()),
                    new MappedRows(load).relation(),
                    asides.isCurrent(load, "m." + SystemColumn.ERROR_ID),
                    Sql.equal(Sql.of("brought", keys.values()), Sql.of("t", columns)),
                    carried.get(0)));
  }
}
