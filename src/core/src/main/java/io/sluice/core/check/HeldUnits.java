package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Unit;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the valid rows of each unit that cannot load whole. A row that is held stays so, whatever
 * later rounds of the checks find, since they find it only because its unit is missing.
 *
 * @param leftOpen the open rows that the run does not take up, with their {@code unit_key}
 */
record HeldUnits(JudgedRows delta, Unit unit, Optional<String> leftOpen) {
  /** The column of the delta that marks the rows which are held for their unit's sake. */
  static final String WAITS = "sl_waits";

  /** The columns that the delta needs. */
  static List<String> columns() {
    return List.of(Unit.COLUMN, "false as " + WAITS);
  }

  /** Says whether it has held any row, which the checks between rows must then do without. */
  boolean holdMore(Session session) {
    List<String> units = new ArrayList<>();
    units.add("select sl_unit from %s where %s".formatted(delta.table(), Verdict.isBad()));
    leftOpen.ifPresent(rows -> units.add("select unit_key from %s e".formatted(rows)));
    units.addAll(aroundUnreadableRows(session));
    WorkTable incomplete = delta.load().table("units");
    return incomplete.fill(
                session,
                "select distinct substr(sl_unit, 1, 64) as sl_unit from (%s) u where sl_unit is not null"
                    .formatted(String.join("\nunion all\n", units)))
            > 0
        && delta.update(
                session,
                Map.of(SystemColumn.FATE.sql(), Verdict.HELD.sql(), WAITS, Sql.TRUE),
                "select sl_row as sl_hit from %s d join %s u on u.sl_unit = d.sl_unit where %s"
                    .formatted(delta.table(), incomplete, mayLoad()))
            > 0;
  }

  /** Where rows wait in line, one that a later row would supersede must hold that row back. */
  private String mayLoad() {
    return Sql.or(
        Verdict.isAny(Verdict.INSERT, Verdict.UPDATE, Verdict.UNCHANGED, Verdict.DELETE),
        delta.load().hasSemanticKey()
            ? "sl_fate = %s and not %s".formatted(Verdict.SUPERSEDED.sql(), WAITS)
            : Sql.FALSE);
  }

  /**
   * The fields of a malformed line may have shifted. Unless the unit that it names is that of the
   * row before or after it, it could belong to either of those.
   */
  private List<String> aroundUnreadableRows(Session session) {
    PlannedStep load = delta.load();
    String rows =
        "(select sl_row as sl_judged, sl_unit, sl_faults, %s as sl_bad from %s where sl_aside is null) d join %s s on s.sl_row = sl_judged"
            .formatted(Verdict.isBad(), delta.table(), StagedRows.inOrder(load));
    String unreadable =
        Sql.and(
            "sl_malformed is not null",
            Sql.or("sl_unit is null", unit.leads() ? Sql.FALSE : load.transform().isMalformed()));
    if (!session.exists(rows + " where sl_bad and " + unreadable)) {
      return List.of();
    }
    WorkTable lines = load.table("lines");
    lines.fill(
        session,
        """
        select sl_unit, sl_bad, sl_readable, dense_rank() over (order by sl_run, sl_file) as sl_source,
          count(case when sl_readable then 1 end) over (partition by sl_run, sl_file order by sl_line, sl_row) as sl_nth
        from (select sl_row, sl_unit, sl_bad, %s as sl_readable, coalesce(sl_batch, 0) as sl_run, sl_file, sl_line from %s) r"""
            .formatted(Sql.not(unreadable), rows));
    String between =
        """
        select %%s.sl_unit from %1$s bad
        left join %1$s above on above.sl_readable and above.sl_source = bad.sl_source and above.sl_nth = bad.sl_nth
        left join %1$s below on below.sl_readable and below.sl_source = bad.sl_source and below.sl_nth = bad.sl_nth + 1
        where bad.sl_bad and not bad.sl_readable and %2$s"""
            .formatted(lines, Sql.not("bad.sl_unit in (above.sl_unit, below.sl_unit)"));
    return List.of(between.replace("%s.", "above."), between.replace("%s.", "below."));
  }
}
