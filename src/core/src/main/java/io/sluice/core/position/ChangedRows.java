package io.sluice.core.position;

import io.sluice.core.Plurals;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;

/**
 * Finds the {@link Arrivals} that have changed in the source, and must not be appended once more.
 * Each shows as a new row in the place of a remembered one that is gone.
 */
record ChangedRows(MarkColumn column, Window window, StepLog log) {
  void find(Session session, Mark mark) {
    PlannedStep load = column.load();
    String comparable =
        Sql.not(Arrivals.identityColumns(window).isEmpty() ? mayBeTie(mark) : Sql.FALSE);
    if (!session.exists(
        "%s where sl_state = %s and %s"
            .formatted(Arrivals.table(load), Arrivals.NEW, comparable))) {
      return;
    }
    WorkTable turnover = load.table("turnover");
    turnover.fill(
        session,
        """
        select sl_identity as sl_same, sl_new, known.loaded - sl_met as sl_gone from (
          select sl_identity, count(case when sl_state = %1$s then 1 end) as sl_new, count(case when sl_state = %2$s then 1 end) as sl_met
          from %3$s where %4$s group by sl_identity) staged
        join (
          select row_identity, sum(row_count) as loaded from %5$s
          and row_identity in (select sl_identity from %3$s where sl_state = %1$s) group by row_identity) known
        on known.row_identity = sl_identity where sl_new > 0 and known.loaded > sl_met"""
            .formatted(
                Arrivals.NEW,
                Arrivals.LOADED,
                Arrivals.table(load),
                comparable,
                Arrivals.remembered(load, window)));
    long changed =
        session.number("select sum(sl_new) from %s where sl_new = sl_gone".formatted(turnover));
    if (changed > 0) {
      Arrivals.restate(
          session,
          load,
          Arrivals.CHANGED,
          "(select sl_same from %s where sl_new = sl_gone)".formatted(turnover),
          "t.sl_identity = s.sl_same and t.sl_state in (%s, %s)"
              .formatted(Arrivals.NEW, Arrivals.LOADED));
      log.note(
          session,
          Note.count(
              "changed rows",
              "Not appended again: %s that changed in the source and kept the same %s"
                  .formatted(Plurals.count(changed, "row"), column.name())));
    }
    long doubtful =
        session.number("select sum(sl_gone) from %s where sl_new > sl_gone".formatted(turnover));
    if (doubtful > 0) {
      log.note(
          session,
          Note.warning(
              "Up to %s may be in the target twice: without a key, changed rows cannot be told from new ones with the same %s. Give the source or the target a primary key"
                  .formatted(Plurals.count(doubtful, "row"), column.name())));
    }
  }

  /** Where new rows are expected, one with the value of a row that is gone is still a new row. */
  private String mayBeTie(Mark mark) {
    String reached = mark.value();
    if (reached == null) {
      return Sql.TRUE;
    }
    return Sql.or(
        "sl_value is null",
        Sql.and(
            "sl_value >= " + column.literal(column.lookBack(reached, false)),
            column.type().kind() == SqlType.Kind.DATE
                ? Sql.TRUE
                : "sl_value <= " + column.literal(reached)));
  }
}
