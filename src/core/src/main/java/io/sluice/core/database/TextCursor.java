package io.sluice.core.database;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows as text. It holds few enough bytes in the heap at a time, however wide the rows
 * are. Its connection serves nothing else until it is closed.
 */
public interface TextCursor extends AutoCloseable {
  /** The next row, or null after the last. The first call runs the query. */
  @Nullable List<@Nullable String> next() throws SQLException;

  /** Ends a {@link #next} that another thread waits in. */
  void cancel() throws SQLException;

  /** Before the last row, this may close the connection too. */
  @Override
  void close() throws SQLException;
}
