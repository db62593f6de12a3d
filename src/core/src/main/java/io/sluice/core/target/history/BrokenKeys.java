package io.sluice.core.target.history;

import io.sluice.core.check.MappedRows;
import io.sluice.core.database.Session;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;

/**
 * The keys whose versions make no history: they overlap, lack a start, or disagree with their
 * current flag.
 */
record BrokenKeys(VersionTable table) {
  /**
   * Looks at the versions that the mapped rows can meet, and returns the condition that a version
   * {@code v} is of no such key.
   *
   * @param earliest a query for the earliest of the rows' times
   */
  String find(Session session, String earliest) {
    PlannedStep load = table.load();
    String key = Sql.list(table.key());
    String met =
        "(select * from %s v where (sl_to is null or sl_to >= (%s)))"
            .formatted(table.versions(), earliest);
    String ofInput =
        load.deletesMissing()
            ? Sql.noneNull(table.key())
            : "(%s) in (select %s from %s m)"
                .formatted(key, Sql.list(table.mappedKey()), new MappedRows(load).relation());
    // Sorting all versions would take as long as checking all rows, and few keys have several that
    // the rows can meet.
    WorkTable suspects = load.table("suspects");
    String query =
        TargetView.allowsOneCurrent(table.shape())
            ? "select distinct %s from %s v where (sl_to is not null or sl_from is null or sl_misflagged) and %s"
                .formatted(key, met, ofInput)
            : "select %1$s from %2$s v where %3$s group by %1$s having count(*) > 1 or count(case when sl_from is null or sl_misflagged then 1 end) > 0"
                .formatted(key, met, ofInput);
    WorkTable broken = load.table("broken");
    boolean any =
        suspects.fill(session, query) > 0
            && broken.fill(
                    session,
                    """
        select distinct %1$s from (
          select v.*, lead(sl_from) over (partition by %2$s order by sl_from) as sl_next from %3$s s join %4$s v on %5$s) v
        where sl_from is null or %6$s or sl_next < sl_to or (sl_to is null and sl_next is not null)"""
                        .formatted(
                            key,
                            Sql.list(table.key("v")),
                            suspects,
                            met,
                            table.sameKey("v", "s"),
                            // Another mapping has inferred it, and knew of no flag.
                            Sql.and(
                                "sl_misflagged", Sql.not(new Members(session, table).has("v")))))
                > 0;
    return any
        ? "not exists (select 1 from %s b where %s)".formatted(broken, table.sameKey("b", "v"))
        : Sql.TRUE;
  }
}
