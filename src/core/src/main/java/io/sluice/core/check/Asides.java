package io.sluice.core.check;

import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;

/**
 * Which tables name rows that are put aside before the checks, beside those that the filter drops.
 *
 * @param replaced whether there are {@link #replacedRows}
 * @param discarded whether there are {@link #discardedRows}
 */
public record Asides(boolean replaced, boolean discarded) {
  public static final Asides NONE = new Asides(false, false);

  /** The open rows that newer ones replace, by their {@code error_id}. */
  public static WorkTable replacedRows(PlannedStep load) {
    return load.table("replaced");
  }

  /** The new rows that a steward has given up before, by their {@code sl_row}. */
  public static WorkTable discardedRows(PlannedStep load) {
    return load.table("discarded");
  }

  /** That the mapped row {@code m} counts as filtered. */
  public String isFiltered(PlannedStep load) {
    return Sql.or(
        // A row that re-enters a flow may be dropped there.
        load.step().filter() == null && !load.step().source().isFlow()
            ? Sql.FALSE
            : "m.sl_filtered",
        discarded
            ? "m.sl_row in (select sl_row from %s)".formatted(discardedRows(load))
            : Sql.FALSE);
  }

  /** That the open row whose id a column has is not replaced. It holds for a null. */
  public String isCurrent(PlannedStep load, String id) {
    return replaced
        ? "not exists (select 1 from %s x where x.error_id = %s)".formatted(replacedRows(load), id)
        : Sql.TRUE;
  }
}
