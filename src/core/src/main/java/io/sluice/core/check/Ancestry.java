package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Checks.SelfReference;
import io.sluice.core.plan.Rule;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * In a self-referencing table, the rows whose parent must come from the same step. It leaves the
 * table of {@link #edges}: each such valid row, with that parent.
 */
record Ancestry(JudgedRows delta, UnaryOperator<String> isRemoved) {
  static final String IS_VALID =
      Verdict.isAny(Verdict.INSERT, Verdict.UPDATE, Verdict.UNCHANGED)
          + " and not "
          + SystemColumn.DELETE;

  static WorkTable edges(PlannedStep load) {
    return load.table("edges");
  }

  /**
   * Rejects the rows without a parent and all their descendants, and says whether there were any.
   */
  boolean rejectOrphans(Session session, Optional<Checks.Unique> twinnedKey) {
    PlannedStep load = delta.load();
    Map<Rule, String> queries = new LinkedHashMap<>();
    for (SelfReference reference : load.checks().selfReferences()) {
      queries.put(reference.rule(), edgesOf(reference, Dependencies.replaceable(load, twinnedKey)));
    }
    return new Dependencies(delta, edges(load)).rejectOrphans(session, queries);
  }

  /** Rows that are bad already are among the children, so that they get all their reasons. */
  private String edgesOf(SelfReference reference, String replaceable) {
    List<String> offered = reference.offered();
    String needsParent =
        Sql.and(
            "sl_aside is null and sl_fate is null",
            Sql.noneNull(reference.wanted()),
            Sql.or(reference.parent() + " is null", isRemoved.apply(reference.parent())),
            Sql.not(Sql.equal(reference.wanted(), offered)));
    return """
        select c.sl_row as sl_child, p.sl_parent, %d as sl_rule, p.sl_replaceable
        from (select sl_row, %s from %s where %s) c
        left join (
          select %s, min(sl_row) as sl_parent, max(%s) as sl_replaceable
          from %s where %s group by %s) p on %s"""
        .formatted(
            reference.rule().number(),
            Sql.list(reference.wanted()),
            delta.table(),
            needsParent,
            Sql.list(offered),
            replaceable,
            delta.table(),
            IS_VALID,
            Sql.list(offered),
            Sql.equal(offered, reference.wanted()));
  }
}
