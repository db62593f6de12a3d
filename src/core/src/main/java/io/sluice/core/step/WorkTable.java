package io.sluice.core.step;

import io.sluice.core.database.Column;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import io.sluice.core.sql.Range;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A scratch table. Making one replaces what an interrupted attempt may have left. As text, it is
 * its name in SQL.
 */
public record WorkTable(TableName name, Dialect dialect, Workspace.Durability durability) {
  /** Fewer rows are judged sooner than a second connection can be put to work. */
  private static final long MANY_ROWS = 20_000;

  public void create(Session session, List<Column> columns) {
    drop(session);
    dialect.workspace().create(session, name, columns, durability);
  }

  /** Makes it from a query, and returns its row count. */
  public long fill(Session session, String query) {
    long rows = fillUnanalyzed(session, query);
    analyze(session);
    return rows;
  }

  /** As {@link #fill}, from a query that judges each of these rows by itself. */
  public void fillFor(Session session, Range rows, String query) {
    if (rows.last() - rows.first() < MANY_ROWS) {
      fill(session, query);
      return;
    }
    drop(session);
    dialect
        .workspace()
        .createByHalves(session, name, query, (rows.first() + rows.last()) / 2, durability);
    analyze(session);
  }

  /** Makes it from a query that copies a whole table, and is given the SQL for a row's number. */
  public long copy(Session session, TableName source, UnaryOperator<String> query) {
    drop(session);
    return dialect.workspace().createCopy(session, name, source, query, durability);
  }

  public long fillUnanalyzed(Session session, String query) {
    drop(session);
    return dialect.workspace().createAs(session, name, query, durability);
  }

  public void analyze(Session session) {
    dialect.workspace().analyze(session, name);
  }

  public void index(Session session, String column) {
    dialect.workspace().index(session, name, column);
  }

  public void drop(Session session) {
    dialect.workspace().drop(session, name);
  }

  @Override
  public String toString() {
    return dialect.syntax().table(name);
  }
}
