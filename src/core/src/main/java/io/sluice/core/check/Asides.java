package io.sluice.core.check;

import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;

/**
 * Which tables name rows that are put aside before the checks, beside those that the filter drops.
 *
 * @param replaced whether {@link Supersession} has found open rows that newer ones replace
 * @param discarded whether {@link Discards} has found new rows that a steward has given up before
 */
public record Asides(boolean replaced, boolean discarded) {
  public static final Asides NONE = new Asides(false, false);

  /** That the mapped row {@code m} counts as filtered. */
  String isFiltered(PlannedStep load) {
    return Sql.or(
        // A flow may leave conditions of its own to the step.
        load.step().filter() == null && !(load.step().source() instanceof Source.Flow)
            ? Sql.FALSE
            : "m.sl_filtered",
        discarded
            ? "m.sl_row in (select sl_row from %s)".formatted(Discards.table(load))
            : Sql.FALSE);
  }

  /** That the open row whose id a column has is not replaced. It holds for a null. */
  String isCurrent(PlannedStep load, String id) {
    return replaced
        ? "not exists (select 1 from %s x where x.error_id = %s)"
            .formatted(Supersession.table(load), id)
        : Sql.TRUE;
  }
}
