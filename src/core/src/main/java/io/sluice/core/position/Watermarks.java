package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves a step's watermark to the highest value that it has loaded. */
public final class Watermarks {
  private final Session session;
  private final PlannedStep load;
  private final MarkColumn column;
  private final Positions positions;

  private Watermarks(Session session, MarkColumn column) {
    this.session = session;
    this.load = column.load();
    this.column = column;
    this.positions = positions(session, load);
  }

  static Positions positions(Session session, PlannedStep load) {
    return new Positions(
        session, load.run().mapping(), load.step().name(), Positions.Kind.WATERMARK);
  }

  /**
   * Stores the watermark, if there is one, in the transaction that ends the load.
   *
   * @param unloaded a query for the {@code sl_row} of the rows that were judged and not loaded
   */
  public static void commit(
      Session session, Execution execution, PlannedStep load, Extract extract, String unloaded) {
    Optional<Watermarks> watermarks =
        MarkColumn.of(load).map(column -> new Watermarks(session, column));
    Extract.VersionOneMark staged = extract.mark();
    if (staged != null) {
      watermarks.orElseThrow().commit(staged);
    } else if (watermarks.isPresent() && Backfill.of(load).isEmpty()) {
      watermarks
          .get()
          .commit(execution.state().get(session, Window.PART), unloaded, execution.log());
    }
  }

  private void commit(Window window, String unloaded, StepLog log) {
    String outcomes = outcomes(unloaded);
    String present = window.present();
    String highest =
        column.greatest(
            session,
            window.reached(),
            "select sl_value as sl_mark from %s o where %s"
                .formatted(
                    outcomes,
                    Sql.and(
                        "sl_loaded is not null",
                        mayBeMark(),
                        present == null ? Sql.TRUE : "sl_value <= " + column.literal(present))));
    boolean seesCommits = window.memory().horizon() != null;
    String start = highest == null ? null : column.lookBack(highest, !seesCommits);
    if (column.isAbove(session, window.from(), start)) {
      start = window.from();
    }
    Claim claim = window.claim();
    positions.removeObsolete(claim);
    // A transaction that stays open lets rows of any value in again.
    new RememberedRows(session, column)
        .remember(window, outcomes, seesCommits || window.memory().allRows() ? null : start);
    positions.save(
        claim.scope(), claim.basis(), new Mark(column.name(), highest, start, window.memory()));
    if (highest != null) {
      log.note(session, noteOf(window.reached(), highest));
    }
  }

  private Note noteOf(@Nullable String before, String now) {
    String change =
        before == null ? "is at" : before.equals(now) ? "stays at" : "moved from " + before + " to";
    return new Note(
        Note.Kind.WATERMARK,
        now,
        "The watermark on %s %s %s".formatted(column.name(), change, now));
  }

  /** The arrivals, with {@code sl_loaded}: their identity if the target has them as they came. */
  private String outcomes(String unloaded) {
    return """
        (select a.*, case when sl_state <> %s and sl_unloaded is null then sl_identity end as sl_loaded from %s a
        left join (
          select %s as sl_unloaded from %s s where sl_row in (%s)
          union select sl_row from %s s where sl_fix_id is not null) u on sl_unloaded = a.sl_row)"""
        .formatted(
            Arrivals.SET_ASIDE,
            Arrivals.table(load),
            StagedRows.arrival(load),
            StagedRows.inOrder(load),
            unloaded,
            StagedRows.asStaged(load));
  }

  private void commit(Extract.VersionOneMark staged) {
    new RememberedRows(session, column).remember(staged);
    positions.save(
        0,
        null,
        new Mark(column.name(), staged.value(), staged.windowStart(), Mark.Memory.UNKNOWN));
  }

  private String mayBeMark() {
    SqlType.Kind kind = column.type().kind();
    if (kind == SqlType.Kind.TEXT) {
      // Times that begin with the year sort well as text, and may lie in the future like others.
      return Sql.or(
          "sl_value not like '____-__-__%'",
          "sl_value < "
              + column.literal(
                  LocalDate.now(load.database().clock().withZone(ZoneOffset.MIN)).toString()));
    }
    // NaN and the infinities are the only numbers and times whose text has an n.
    return kind.hasDate() || kind == SqlType.Kind.FLOAT || kind == SqlType.Kind.DECIMAL
        ? "lower(%s) not like '%%n%%'".formatted(column.asText("sl_value"))
        : Sql.TRUE;
  }
}
