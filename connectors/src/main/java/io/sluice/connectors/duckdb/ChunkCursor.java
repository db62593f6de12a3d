package io.sluice.connectors.duckdb;

import io.sluice.core.database.TextCursor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads DuckDB's own vectors, a value at a time. A JDBC result copies 2,048 rows into the heap at
 * once, whatever the fetch size.
 */
public final class ChunkCursor implements TextCursor {
  // A stream that meets an error simply ends, so a last row says that this one did not.
  private static final String WITH_END =
      """
      select cast(null as varchar) as sl_end, cast(columns(*) as varchar) from (%s
      ) union all by name select 'end' as sl_end""";
  private static final String WRAPPER = "Query failed: ";

  private final PreparedStatement statement;
  private final List<DuckDBReadableVector> vectors = new ArrayList<>();
  private @Nullable DuckDBChunkedResult result;
  private long rows;
  private long position;
  private boolean ended;

  public ChunkCursor(Connection connection, String query, String... arguments) throws SQLException {
    statement = connection.prepareStatement(WITH_END.formatted(query));
    for (int i = 0; i < arguments.length; i++) {
      statement.setString(i + 1, arguments[i]);
    }
  }

  @Override
  public @Nullable List<@Nullable String> next() throws SQLException {
    if (result == null) {
      result = start();
    }
    while (!ended && position == rows) {
      nextChunk(result);
    }
    ended = ended || !vectors.get(0).isNull(position);
    if (ended) {
      return null;
    }
    List<@Nullable String> row = new ArrayList<>(vectors.size());
    for (DuckDBReadableVector vector : vectors.subList(1, vectors.size())) {
      row.add(vector.isNull(position) ? null : vector.getString(position));
    }
    position++;
    return row;
  }

  /** Failures are classified by the start of DuckDB's own message. */
  private DuckDBChunkedResult start() throws SQLException {
    try {
      return statement.unwrap(DuckDBPreparedStatement.class).query();
    } catch (SQLException e) {
      throw new SQLException(String.valueOf(e.getMessage()).replace(WRAPPER, ""), e);
    }
  }

  private void nextChunk(DuckDBChunkedResult open) throws SQLException {
    if (!open.nextChunk()) {
      throw new SQLException("the rows end too early, at one that cannot be read or computed");
    }
    DuckDBDataChunkReader chunk = open.chunk();
    vectors.clear();
    for (long column = 0; column < chunk.columnCount(); column++) {
      vectors.add(chunk.vector(column));
    }
    rows = chunk.rowCount();
    position = 0;
  }

  @Override
  public void cancel() throws SQLException {
    statement.cancel();
  }

  @Override
  public void close() throws SQLException {
    try (statement) {
      if (result != null) {
        result.close();
      }
    }
  }
}
