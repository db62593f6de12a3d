package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Rule;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.Map;
import java.util.Optional;

/**
 * A table of the rows that are valid only if another row of the step is. It has {@code sl_child};
 * {@code sl_parent}, null where there is no such row; {@code sl_rule}; and {@code sl_replaceable},
 * 1 where an earlier row with the parent's key may stand in for it, which the next round shows.
 */
record Dependencies(JudgedRows delta, WorkTable edges) {
  /** The SQL of a parent's {@code sl_replaceable}. */
  static String replaceable(PlannedStep load, Optional<Checks.Unique> twinnedKey) {
    return "case when %s then 1 else 0 end"
        .formatted(
            load.lastWins() ? twinnedKey.map(Checks.Unique::twinned).orElse(Sql.FALSE) : Sql.FALSE);
  }

  /**
   * Fills the table from a query for each rule. Rejects the rows without a parent and all their
   * descendants, and says whether there were any.
   */
  boolean rejectOrphans(Session session, Map<Rule, String> queries) {
    WorkTable lost = delta.load().table("lost");
    edges.fill(session, String.join("\nunion all\n", queries.values()));
    edges.index(session, "sl_parent");
    // SQLite uses the index of a computed column only against another computed value.
    lost.fill(
        session,
        """
        with recursive lost (sl_row) as (
          select sl_child from %1$s where sl_parent is null
          union
          select e.sl_child from %1$s e join lost on e.sl_parent = lost.sl_row + 0 where e.sl_replaceable = 0)
        select sl_row from lost"""
            .formatted(edges));
    long rejected = 0;
    for (Rule rule : queries.keySet()) {
      rejected +=
          delta.reject(
              session,
              rule,
              """
              select sl_child as sl_hit from %s e left join %s lost on lost.sl_row = e.sl_parent
              where e.sl_rule = %d and (e.sl_parent is null or (lost.sl_row is not null and e.sl_replaceable = 0))"""
                  .formatted(edges, lost, rule.number()));
    }
    return rejected > 0;
  }
}
