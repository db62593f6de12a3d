package io.sluice.core.position;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows that a step with a watermark has read, and that a later run may meet again. */
public final class RememberedRows {
  private final Session session;
  private final PlannedStep load;
  private final MarkColumn column;

  RememberedRows(Session session, MarkColumn column) {
    this.session = session;
    this.load = column.load();
    this.column = column;
  }

  /**
   * Keeps rows from being remembered that a filter such as {@code day < current_date} drops only
   * for now. It goes before a {@link #checkpoint} and {@link Watermarks#commit}.
   *
   * @param filtered a query for the {@code sl_row} of the filtered rows
   */
  public static void forgetFiltered(
      Session session, Execution execution, PlannedStep load, String filtered) {
    if (MarkColumn.of(load)
            .filter(column -> column.rereadsFiltered(execution.mapping()))
            .isPresent()
        && execution.state().find(session, Window.PART).isPresent()) {
      session.execute(
          "delete from %s where sl_row in (select %s from %s s where s.sl_row in (%s))"
              .formatted(
                  Arrivals.table(load),
                  StagedRows.arrival(load),
                  StagedRows.inOrder(load),
                  filtered));
    }
  }

  /**
   * Records that rows which were once rejected have been recycled into the target. Where changed
   * rows are read again, they would else be appended once more when the source mends them too.
   *
   * @param inChunk the condition for the rows being written, on the rows in order as {@code s}
   */
  public static void rememberRecycled(
      Session session, PlannedStep load, String inChunk, String unloaded) {
    if (load.step().watermark() == null || load.strategy().matchesByKey()) {
      return;
    }
    Watermarks.positions(session, load)
        .marksWithAllRows()
        .forEach(
            (scope, mark) -> {
              List<String> identity =
                  Objects.requireNonNullElse(mark.memory().identity(), List.of());
              String recycled =
                  """
                  (select %s as sl_hash, substr(%s, 1, 32) as sl_identity from %s s
                  left join (select sl_row as sl_unloaded from (%s) judged) u on sl_unloaded = s.sl_row
                  where sl_error_id is not null and sl_unloaded is null and %s)"""
                      .formatted(
                          StagedRows.fingerprint(load),
                          Arrivals.identity(load, mark.column(), identity),
                          StagedRows.inOrder(load),
                          unloaded,
                          inChunk);
              String update =
                  load.syntax()
                      .update(
                          load.database().work("watermark_rows"),
                          Map.of("row_identity", "s.sl_identity"),
                          recycled,
                          "%s and scope = %d and fingerprint = s.sl_hash and row_identity is null"
                              .formatted(load.isThisStep(), scope));
              load.dialect().workspace().joiningWhole(session, () -> session.execute(update));
            });
  }

  /**
   * Remembers the rows of a chunk that commits before the last. The mark stays, but if the run is
   * given up, the next one does not append them again.
   *
   * @param inChunk the condition for them, on the rows in order as {@code s}
   */
  public static void checkpoint(
      Session session, Execution execution, PlannedStep load, String inChunk, String unloaded) {
    Optional<Window> window = execution.state().find(session, Window.PART);
    if (window.isPresent() && load.strategy().doublesRepeatedRows()) {

      Claim claim = window.get().claim();
      Watermarks.positions(session, load).removeObsolete(claim);
      execution.state().put(session, Window.PART, window.get().begun());
      new RememberedRows(session, MarkColumn.of(load).orElseThrow())
          .rememberChunk(window.get(), inChunk, unloaded);
    }
  }

  private void rememberChunk(Window window, String inChunk, String unloaded) {
    Claim claim = window.claim();
    if (claim.mark() == null) {
      Watermarks.positions(session, load)
          .save(claim.scope(), claim.basis(), new Mark(column.name(), null, null, window.memory()));
    }
    String chunk =
        """
        (select %s as sl_written, case when sl_unloaded is null then %s else %s end as sl_outcome from %s s
        left join (select sl_row as sl_unloaded from (%s) judged) u on sl_unloaded = s.sl_row where %s)"""
            .formatted(
                StagedRows.arrival(load),
                Arrivals.LOADED,
                Arrivals.SET_ASIDE,
                StagedRows.inOrder(load),
                unloaded,
                inChunk);
    insert(
        claim.scope(),
        """
        select sl_hash, case when sl_outcome = %s then sl_identity end as sl_loaded, %s as sl_mark, 1 as sl_rows
        from %s c join %s a on a.sl_row = sl_written"""
            .formatted(Arrivals.LOADED, column.asText("sl_value"), chunk, Arrivals.table(load)));
    session.execute(
        load.syntax()
            .update(
                Arrivals.table(load).toString(),
                Map.of("sl_state", "s.sl_outcome"),
                chunk,
                "t.sl_row = s.sl_written"));
  }

  /** Remembers the arrivals at or above {@code from}, in the transaction that ends the load. */
  void remember(Window window, String outcomes, @Nullable String from) {
    String remembered = Arrivals.remembered(load, window);
    Mark earlier = window.claim().mark();
    // A row that changes back to earlier values must update the target again, so its old ones are
    // forgotten. A kept extract lacks the rows that its run had dropped, and an empty source may
    // be in the middle of a reload: neither shows what has changed.
    boolean replaces =
        (load.strategy().matchesByKey()
                || earlier == null
                || !Objects.equals(earlier.memory().identity(), window.memory().identity()))
            && load.run().request().reuse() == null
            && session.exists(Arrivals.table(load).toString());
    String changed = "%s where sl_state = %s".formatted(Arrivals.table(load), Arrivals.CHANGED);
    // Rows that wait in line replace no open row, so they must be known however late they are met.
    boolean keepsSetAside = load.hasSemanticKey();
    if (replaces) {
      session.execute(
          "delete from " + remembered + (keepsSetAside ? " and row_identity is not null" : ""));
    } else if (session.exists(changed)) {
      session.execute(
          "delete from %s and row_identity in (select sl_identity from %s)"
              .formatted(remembered, changed));
    }
    forgetBelow(remembered, from);
    insert(
        window.claim().scope(),
        "select sl_hash, sl_loaded, min(%s) as sl_mark, count(*) as sl_rows from %s o where %s group by sl_hash, sl_loaded"
            .formatted(
                column.asText("sl_value"),
                outcomes,
                Sql.and(
                    replaces ? Sql.TRUE : "sl_state <> " + Arrivals.LOADED,
                    replaces && !keepsSetAside ? Sql.TRUE : "sl_state <> " + Arrivals.SET_ASIDE,
                    from == null
                        ? Sql.TRUE
                        : Sql.or("sl_value is null", "sl_value >= " + column.literal(from)))));
  }

  /** Ends a step that was staged under work schema version 1. */
  void remember(Extract.VersionOneMark staged) {
    String remembered = load.database().work("watermark_rows") + " where " + load.isThisStep();
    if (staged.continues()) {
      forgetBelow(remembered, staged.windowStart());
    } else {
      session.execute("delete from " + remembered);
    }
    insert(0, "select w.*, '' as sl_loaded from %s w".formatted(load.table("window")));
  }

  private void forgetBelow(String remembered, @Nullable String start) {
    if (start != null) {
      Conversions conversions = load.dialect().conversions();
      session.execute(
          "delete from %s and %s < %s"
              .formatted(
                  remembered,
                  conversions.convert("mark", conversions.text(), column.type()),
                  column.literal(start)));
    }
  }

  private void insert(int scope, String rows) {
    session.execute(
        """
        insert into %s (mapping, step_name, scope, fingerprint, row_identity, mark, row_count)
        select %s, %d, sl_hash, sl_loaded, sl_mark, sl_rows from (%s) met"""
            .formatted(load.database().work("watermark_rows"), load.thisStep(), scope, rows));
  }
}
