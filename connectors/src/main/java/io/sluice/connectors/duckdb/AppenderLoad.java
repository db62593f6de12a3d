package io.sluice.connectors.duckdb;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * A bulk load through the appender. That takes Java's own types, which cannot hold every value. So
 * with any unusual type the texts go to a temporary table, and DuckDB casts them from there.
 */
final class AppenderLoad implements BulkLoader.Load {
  private static final String TEXTS = "sluice_bulk_load";

  private final Session session;
  private final DuckDBAppender appender;
  private final List<AppendedValues.Writer> writers;
  private final List<String> afterwards;

  private AppenderLoad(
      Session session,
      String catalog,
      TableName table,
      List<AppendedValues.Writer> writers,
      List<String> afterwards) {
    this.session = session;
    this.writers = writers;
    this.afterwards = afterwards;
    try {
      appender =
          session
              .connection()
              .unwrap(DuckDBConnection.class)
              .createAppender(catalog, table.schema(), table.name());
      // A load passes from thread to thread, but has only one at a time.
      appender.unsafeBreakThreadConfinement();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  static AppenderLoad open(
      Session session,
      DuckDbSyntax syntax,
      DuckDbConversions conversions,
      TableName table,
      List<Column> columns) {
    // This also starts the transaction, which the appender would otherwise stay outside of.
    List<Column> stored =
        session.dialect().catalog().describe(session, "select * from " + syntax.table(table));
    List<AppendedValues.Writer> writers =
        stored.stream().flatMap(column -> AppendedValues.writer(column.type()).stream()).toList();
    if (stored.equals(columns) && writers.size() == columns.size()) {
      return new AppenderLoad(session, syntax.catalog(), table, writers, List.of());
    }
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
    session.execute("create or replace temporary table %s (%s)".formatted(TEXTS, definitions));
    return new AppenderLoad(
        session,
        "temp",
        new TableName("main", TEXTS),
        Collections.nCopies(columns.size(), AppendedValues.TEXT),
        List.of(
            "insert into %s by name select %s from temp.main.%s t"
                .formatted(syntax.table(table), values, TEXTS),
            "drop table temp.main." + TEXTS));
  }

  @Override
  public void add(@Nullable String[] values) {
    session.throwIfCancelled();
    try {
      appender.beginRow();
      for (int i = 0; i < values.length; i++) {
        String value = values[i];
        if (value == null) {
          appender.appendNull();
        } else {
          writers.get(i).append(appender, value);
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
    afterwards.forEach(session::execute);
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
