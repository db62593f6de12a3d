package io.sluice.core.database;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The database's fastest way into a scratch table, within the session's transaction. */
public interface BulkLoader {

  /** Starts loading all the table's columns. Nothing else uses the session until it is closed. */
  Load open(Session session, TableName table, List<Column> columns);

  /**
   * As {@link #open}, for a table that the session has made, and that is made anew unless the
   * session commits. So the load may commit, and a failure may leave any or none of its rows.
   */
  default Load openNew(Session session, TableName table, List<Column> columns) {
    return open(session, table, columns);
  }

  /** A measure of the memory that a row takes, by which loads cut their batches. */
  static long sizeOf(@Nullable String[] row) {
    long size = 20L * row.length;
    for (String value : row) {
      size += value == null ? 0 : value.length();
    }
    return size;
  }

  /**
   * Starts an insert of a query's rows, if the database can do that faster than by a statement.
   *
   * @param table has no triggers or rules
   * @param query sees only what is committed, and reads no table that the session has locked
   */
  default Optional<Relay> relay(
      Session session, TableName table, List<Column> columns, String query) {
    return Optional.empty();
  }

  /** A load under way, which threads call in turn. Its memory does not grow with its rows. */
  interface Load extends AutoCloseable {

    /**
     * Adds a row of {@linkplain SqlType.Kind canonical texts} that fit their columns, none of which
     * is of the kind {@code OTHER}. The caller may reuse the array.
     */
    void add(@Nullable String[] values);

    /** Sends what is left. */
    void finish();

    /** Abandons the load, unless it has finished. */
    @Override
    void close();
  }
}
