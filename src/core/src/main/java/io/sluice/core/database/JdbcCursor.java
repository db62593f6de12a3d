package io.sluice.core.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cursor through plain JDBC, which fetches by a number of rows. The number starts at one, and
 * grows only as far as the widest row so far allows.
 */
public final class JdbcCursor implements TextCursor {
  private static final int MOST_ROWS = 1_000;

  private final Statement statement;
  private final Query query;
  private final ColumnReader reader;
  private final int mostRows;
  private @Nullable ResultSet rows;
  private int width;
  private int fetchSize = 1;
  private int fetched;
  private long widest = 1;

  /** Reads a column of the current row, counting from 1. */
  public interface ColumnReader {
    @Nullable String read(ResultSet row, int column) throws SQLException;
  }

  private interface Query {
    ResultSet run() throws SQLException;
  }

  private JdbcCursor(Statement statement, Query query, ColumnReader reader, int mostRows) {
    this.statement = statement;
    this.query = query;
    this.reader = reader;
    this.mostRows = mostRows;
  }

  public static JdbcCursor of(Connection connection, String sql) throws SQLException {
    return of(connection, sql, MOST_ROWS);
  }

  /** For a driver that reads ahead from an open stream, where small fetches cost nothing. */
  public static JdbcCursor of(Connection connection, String sql, int mostRows) throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return new JdbcCursor(
        statement, () -> statement.executeQuery(sql), ResultSet::getString, mostRows);
  }

  public static JdbcCursor of(PreparedStatement statement, ColumnReader reader) {
    return new JdbcCursor(statement, statement::executeQuery, reader, MOST_ROWS);
  }

  @Override
  public @Nullable List<@Nullable String> next() throws SQLException {
    if (rows == null) {
      statement.setFetchSize(fetchSize);
      rows = query.run();
      width = rows.getMetaData().getColumnCount();
    }
    if (!rows.next()) {
      return null;
    }
    List<@Nullable String> row = new ArrayList<>(width);
    for (int column = 1; column <= width; column++) {
      row.add(reader.read(rows, column));
    }
    widest = Math.max(widest, Batch.characters(row));
    if (++fetched == fetchSize) {
      fetched = 0;
      pace(rows);
    }
    return row;
  }

  private void pace(ResultSet open) throws SQLException {
    long fitting = Math.max(1, Batch.CHARACTERS / widest);
    int next = (int) Math.min(Math.min(2L * fetchSize, mostRows), fitting);
    if (next != fetchSize) {
      fetchSize = next;
      open.setFetchSize(next);
    }
  }

  @Override
  public void cancel() throws SQLException {
    statement.cancel();
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }
}
