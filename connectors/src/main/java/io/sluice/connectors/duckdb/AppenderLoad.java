package io.sluice.connectors.duckdb;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * A bulk load through the appender. That takes Java's own types, which cannot hold every value, so
 * the texts go to a temporary table, and DuckDB casts them from there a column at a time.
 */
final class AppenderLoad implements BulkLoader.Load {
  private static final String TEXTS = "sluice_bulk_load";

  private final Session session;
  private final DuckDBAppender appender;
  private final String move;

  AppenderLoad(
      Session session, DuckDbConversions conversions, TableName table, List<Column> columns) {
    this.session = session;
    Syntax syntax = session.dialect().syntax();
    StringJoiner definitions = new StringJoiner(", ");
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      definitions.add("c" + i + " text");
      values.add(
          conversions.fromCanonical("t.c" + i, column.type())
              + " as "
              + syntax.quote(column.name()));
    }
    move =
        "insert into %s by name select %s from temp.main.%s t"
            .formatted(syntax.table(table), values, TEXTS);
    // This also starts the transaction, which the appender would otherwise stay outside of.
    session.execute("create or replace temporary table %s (%s)".formatted(TEXTS, definitions));
    try {
      appender =
          session.connection().unwrap(DuckDBConnection.class).createAppender("temp", "main", TEXTS);
      appender.unsafeBreakThreadConfinement();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void add(@Nullable String[] values) {
    session.throwIfCancelled();
    try {
      appender.beginRow();
      for (String value : values) {
        if (value == null) {
          appender.appendNull();
        } else {
          appender.append(value);
        }
      }
      appender.endRow();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  @Override
  public void finish() {
    try {
      // Closing flushes too, but keeps quiet about a failure.
      appender.flush();
    } catch (SQLException e) {
      throw session.failure(e);
    }
    close();
    session.execute(move);
    session.execute("drop table temp.main." + TEXTS);
  }

  @Override
  public void close() {
    try {
      appender.close();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }
}
