package io.sluice.core.errorstack.intake;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.plan.Input;
import io.sluice.core.rows.StoredTexts;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.rows.staged.StoredRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings rows of the error stack into staging. */
public record StackIntake(PlannedStep load, ErrorStack stack) {

  /**
   * Gives new rows the fixes made to rows that arrived with the same values, and adds the open rows
   * that the run takes up, in place of any that it took up before.
   */
  public Extract take(Session session, Extract extract) {

    StoredRows fixedRows = new StoredRows(load, "fixed");
    StoredRows openRows = new StoredRows(load, "recycled");
    long fixed = appliesFixes() && extract.read() > 0 ? readFixed(session, fixedRows) : 0;
    long recycled =
        recycles(session) ? openRows.read(session, openRows(session, takenUp(session))) : 0;
    WorkTable staged = StagedRows.table(load);
    if (extract.recycled() > 0) {
      session.execute("delete from %s where sl_error_id is not null".formatted(staged));
    }
    if (fixed > 0) {
      session.execute(
          "delete from %s where sl_row in (select sl_row from %s)"
              .formatted(staged, fixedRows.table()));
      session.execute(StagedRows.insert(load, fixedRows.staged()));
    }
    if (recycled > 0) {
      session.execute(StagedRows.insert(load, openRows.staged()));
    }
    return extract.withStackRows(recycled, fixed);
  }

  /** Must be committed before {@link #take}, which reads through a second connection. */
  public void prepare(Session session) {
    if (appliesFixes()) {
      new EditedRows(load, stack).read(session);
    }
  }

  /** Whether {@link #take} may put any row into staging. */
  public boolean mayAddRows(Session session) {
    return appliesFixes() || recycles(session);
  }

  /** Stages the open rows that meet a condition, and nothing else. Returns their number. */
  public long stageAlone(Session session, String condition) {
    StoredRows rows = new StoredRows(load, "stored");
    rows.read(session, openRows(session, condition));
    long count = StagedRows.table(load).fill(session, rows.staged());
    StagedRows.order(session, load, count);
    return count;
  }

  /** A run that takes up only its own rows takes the rest of their units too. */
  private String takenUp(Session session) {
    String own = ErrorStack.isOfRun(load.syntax(), load.run().runId());
    return !load.run().ownRowsOnly()
        ? Sql.TRUE
        : Sql.or(
            own,
            load.unit().isEmpty()
                ? Sql.FALSE
                : "unit_key in (select unit_key from %s)".formatted(stack.open(session, own)));
  }

  private boolean appliesFixes() {
    return stack.hasFixes() && load.checksNewRows();
  }

  private boolean recycles(Session session) {
    return load.takesUpOpenRows() && stack.hasOpenRows(session);
  }

  private String openRows(Session session, String condition) {
    ReenteredRows rows = new ReenteredRows(load, stack);
    return """
        select row_number() over (order by %s) - count(*) over () - 1, id, null, batch,
          file_line, file_path, spellings, malformed, fingerprint, row_values
        from %s"""
        .formatted(rows.order(), rows.open(session, condition));
  }

  /**
   * A row that differs from the fixed one keeps its own values in the columns that nothing uses.
   */
  private long readFixed(Session session, StoredRows fixedRows) {
    Set<String> unused = new HashSet<>(load.plan().input().names());
    unused.removeAll(EditedRows.usedColumns(load));
    return fixedRows.read(
        session,
        fixesOfNewRows(session),
        stored -> {
          Map<String, @Nullable String> values = Json.readRow(stored.get(StoredTexts.VALUES));
          String own = stored.get(StoredTexts.VALUES + 1);
          if (own != null) {
            Map<String, @Nullable String> ownValues = Json.readRow(own);
            unused.forEach(name -> values.put(name, ownValues.get(name)));
            // A print does not tell a null from a column that the row lacks.
            values
                .entrySet()
                .removeIf(
                    value -> value.getValue() == null && !ownValues.containsKey(value.getKey()));
          }
          return values;
        });
  }

  /** Of several fixes to the same values, the latest counts. */
  private String fixesOfNewRows(Session session) {
    EditedRows edited = new EditedRows(load, stack);
    Input input = load.plan().input();
    return """
        select s.sl_row, null, f.id, null, s.sl_line, s.sl_file, f.spellings, f.malformed, f.fingerprint, f.row_values, %5$s
        from %1$s s join (
          select id, substr(sl_print, 1, 32) as sl_print, row_number() over (partition by sl_print order by fixed_at desc, id desc) as nth
          from %2$s join %3$s on sl_edited = id where %4$s) latest
        on latest.nth = 1 and latest.sl_print = s.sl_print
        join %2$s f on f.id = latest.id"""
        .formatted(
            edited.withPrints(StagedRows.table(load).toString(), Sql.TRUE),
            stack.sql(session),
            edited.table(),
            Sql.and(
                ErrorState.IS_FIXED,
                load.plan().transform().takesBadRows() ? "node is null" : Sql.TRUE),
            Sql.when(
                input.absences().any()
                    ? Sql.TRUE
                    : "f.fingerprint <> " + input.fingerprint(load.dialect()),
                input.json(load.dialect())));
  }
}
