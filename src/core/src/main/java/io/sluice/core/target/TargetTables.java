package io.sluice.core.target;

import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TargetWriter;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.undo.journal.Journal;
import java.util.List;

/**
 * The one way by which a load changes its target, and any table that a strategy keeps beside it.
 * {@code rows} is a query in the table's column names. Each write returns its row count, and goes
 * into the {@link Journal}.
 */
public record TargetTables(Session session, PlannedStep load) {
  public long insert(TableShape table, List<String> columns, String rows) {
    return journal()
        .insert(table, columns, rows, () -> writer().insert(session, table, columns, rows));
  }

  /** Sets {@code columns} in the rows that have the key of one of {@code rows}. */
  public long update(TableShape table, List<String> key, List<String> columns, String rows) {
    return journal()
        .update(
            table, key, columns, rows, () -> writer().update(session, table, key, columns, rows));
  }

  public long delete(TableShape table, List<String> key, String rows) {
    return journal().delete(table, key, rows, () -> writer().delete(session, table, key, rows));
  }

  public long deleteWhere(TableShape table, String condition) {
    String delete =
        "delete from %s where %s".formatted(load.syntax().table(table.name()), condition);
    return journal().deleteWhere(table, condition, () -> session.execute(delete));
  }

  public long clear(TableShape table) {
    return journal().deleteWhere(table, Sql.TRUE, () -> writer().clear(session, table));
  }

  private Journal journal() {
    return Journal.of(session, load);
  }

  private TargetWriter writer() {
    return load.dialect().targetWriter();
  }
}
