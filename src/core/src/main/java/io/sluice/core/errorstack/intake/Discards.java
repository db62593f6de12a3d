package io.sluice.core.errorstack.intake;

import io.sluice.core.check.Asides;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.step.PlannedStep;
import java.util.List;

/**
 * Finds the new rows that a steward has discarded before, and that are still bad. They count as
 * filtered, so the other rows are then judged again without them.
 */
public final class Discards {
  private final PlannedStep load;
  private final EditedRows edited;
  private boolean hasRead;

  public Discards(PlannedStep load, ErrorStack stack) {
    this.load = load;
    this.edited = new EditedRows(load, stack);
  }

  /** Whether any new row can have been discarded. */
  public boolean mayExist(Session session) {
    return load.checksNewRows()
        && session.exists(edited.stack().sql(session) + " where " + EditedRows.IS_DISCARDED);
  }

  /** Adds those among the rows that the delta finds at fault, and returns how many. */
  public long findMore(Session session, JudgedRows delta) {
    String atFault =
        delta.table() + " where sl_error_id is null and sl_aside is null and sl_faults is not null";
    if (!session.exists(atFault)) {
      return 0;
    }
    if (!hasRead) {
      edited.read(session);
      Asides.discardedRows(load)
          .create(session, List.of(new Column("sl_row", load.dialect().conversions().bigint())));
      hasRead = true;
    }
    // Copies of a row may be bad only for each other. Unless all were discarded, the first is
    // judged once more, alone.
    return session.execute(
        """
            insert into %s select sl_row from (
              select s.sl_row, d.sl_discards, count(*) over (partition by s.sl_print) as sl_copies,
                row_number() over (partition by s.sl_print order by s.sl_row) as sl_nth
              from %s s join (
                select substr(sl_print, 1, 32) as sl_print, count(*) as sl_discards from %s join %s on sl_edited = id
                where %s group by sl_print) d on d.sl_print = s.sl_print) copies
            where sl_nth > 1 or sl_copies <= sl_discards"""
            .formatted(
                Asides.discardedRows(load),
                edited.withPrints(
                    StagedRows.inOrder(load),
                    "s.sl_row in (select sl_row from %s)".formatted(atFault)),
                edited.stack().sql(session),
                edited.table(),
                EditedRows.IS_DISCARDED));
  }
}
