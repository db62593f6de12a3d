package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.List;
import java.util.Optional;

/**
 * Rows that must be written after others. It leaves the table {@link #placed}: each row as {@code
 * sl_hit}, with {@code sl_depth}, which is beyond its parents', and {@code sl_place}, the latest
 * among it and its ancestors. Rows in a cycle, and their descendants, are not in it.
 */
record Generations(PlannedStep load) {
  WorkTable links() {
    return load.table("links");
  }

  WorkTable placed() {
    return load.table("placed");
  }

  /**
   * Places rows, and returns the greatest depth.
   *
   * @param pairs a query for {@code sl_child} and {@code sl_parent}
   * @param others a table whose rows are placed too, if it is not enough to place the linked ones
   */
  long place(Session session, String pairs, Optional<WorkTable> others) {
    links().fill(session, pairs);
    placed()
        .fill(
            session,
            """
            select sl_row as sl_hit, %s as sl_depth, sl_row as sl_place from %s d
            left join %s links on sl_child = d.sl_row where sl_child is null"""
                .formatted(
                    load.conversions().literal("0", load.conversions().bigint()),
                    others
                        .map(WorkTable::toString)
                        .orElse("(select distinct sl_parent as sl_row from %s)".formatted(links())),
                    links()));
    List.of("sl_child", "sl_parent").forEach(column -> links().index(session, column));
    List.of("sl_hit", "sl_depth").forEach(column -> placed().index(session, column));
    long depth = 0;
    while (placeChildren(session, depth) > 0) {
      depth++;
    }
    return depth;
  }

  /** Places the children of one level whose parents are all placed. */
  private long placeChildren(Session session, long depth) {
    return session.execute(
        """
        insert into %2$s
        select l.sl_child, %3$d + 1, greatest(l.sl_child, max(p.sl_place))
        from %2$s latest join %1$s via on via.sl_parent = latest.sl_hit
        join %1$s l on l.sl_child = via.sl_child
        left join %2$s p on p.sl_hit = l.sl_parent
        where latest.sl_depth = %3$d
        group by l.sl_child having count(*) = count(p.sl_hit)"""
            .formatted(links(), placed(), depth));
  }
}
