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
  /** Up to this depth, a statement for each level costs less than {@link #leap} does. */
  private static final int SHALLOW = 24;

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
      if (++depth == SHALLOW && !anyHasSeveralParents(session)) {
        leap(session);
        return session.number("select max(sl_depth) from " + placed());
      }
    }
    return depth;
  }

  private boolean anyHasSeveralParents(Session session) {
    return session.exists(
        "%s group by sl_child having min(sl_parent) <> max(sl_parent) or count(sl_parent) < count(*)"
            .formatted(unplacedLinks()));
  }

  private String unplacedLinks() {
    return "%s l left join %s p on p.sl_hit = l.sl_child where p.sl_hit is null"
        .formatted(links(), placed());
  }

  /**
   * Places the remaining rows, of which each has one parent. Each knows an ancestor, how many steps
   * away that is, and the latest row on the way. Every round doubles the distance, so 10,000 levels
   * take 14 rounds.
   */
  private void leap(Session session) {
    List<WorkTable> tables = List.of(load.table("leaps0"), load.table("leaps1"));
    tables
        .get(0)
        .fill(
            session,
            """
            select sl_child as sl_row, min(sl_parent) as sl_above, %s as sl_steps, sl_child as sl_latest
            from %s group by sl_child"""
                .formatted(
                    load.conversions().literal("1", load.conversions().bigint()), unplacedLinks()));
    for (int now = 0; placeBelowPlaced(session, tables.get(now)) > 0; now = 1 - now) {
      // The ancestor of a row that has just been placed is not in the table, so the row drops out.
      tables
          .get(1 - now)
          .fill(
              session,
              """
              select low.sl_row, high.sl_above, low.sl_steps + high.sl_steps as sl_steps,
                greatest(low.sl_latest, high.sl_latest) as sl_latest
              from %1$s low join %1$s high on high.sl_row = low.sl_above"""
                  .formatted(tables.get(now)));
    }
  }

  private long placeBelowPlaced(Session session, WorkTable leaps) {
    return session.execute(
        """
        insert into %1$s
        select l.sl_row, p.sl_depth + l.sl_steps, greatest(l.sl_latest, p.sl_place)
        from %2$s l join %1$s p on p.sl_hit = l.sl_above"""
            .formatted(placed(), leaps));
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
