package io.sluice.connectors.duckdb;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a failed commit, as on a full disk, from costing later rows. In a table that has deleted
 * rows, DuckDB 1.5 remembers the places of the rows that it took back. Its next checkpoint stores
 * them as deleted, and rows that are then committed to those places vanish without an error. Its
 * log is sound, so the file gets no checkpoint until it has been opened again.
 */
final class FailedCommits {
  private static final String NO_CHECKPOINTS =
      "pragma disable_checkpoint_on_shutdown; set checkpoint_threshold = '999 TiB'";
  private static final String HAS_NO_CHECKPOINTS =
      "select current_setting('checkpoint_threshold') like '999%TiB'";
  private static final int MOST_TRIES = 20;
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final Set<String> toOpenAgain = ConcurrentHashMap.newKeySet();

  interface Opener {
    Connection open() throws SQLException;
  }

  private FailedCommits() {}

  /** Returns whether the file should be closed. The caller still has the writer's turn. */
  static boolean contain(String message, Connection connection) {
    if (!message.startsWith("TransactionContext Error: Failed to commit")) {
      return false;
    }
    try (Statement statement = connection.unwrap(DuckDBConnection.class).createStatement()) {
      String file = fileOf(statement);
      // A database in memory stores nothing, and would be gone with its last connection.
      if (file == null) {
        return false;
      }
      statement.execute(NO_CHECKPOINTS);
      toOpenAgain.add(file);
    } catch (SQLException e) {
      // DuckDB has given the database up, and then it makes no checkpoint either.
    }
    return true;
  }

  /**
   * A new connection would keep the file open, so it gives the old ones a moment to close. If one
   * stays, work goes on safely, and only the log grows.
   */
  static Connection afterReopening(Opener opener) throws SQLException {
    for (int tries = 1; ; tries++) {
      Connection connection = opener.open();
      try {
        if (toOpenAgain.isEmpty() || tries == MOST_TRIES || isSound(connection)) {
          return connection;
        }
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
      connection.close();
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  private static boolean isSound(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      String file = fileOf(statement);
      try (ResultSet row = statement.executeQuery(HAS_NO_CHECKPOINTS)) {
        if (row.next() && row.getBoolean(1)) {
          return false;
        }
      }
      if (file != null) {
        toOpenAgain.remove(file);
      }
      return true;
    }
  }

  /** As DuckDB names it, with links followed. */
  static @Nullable String fileOf(Statement statement) throws SQLException {
    try (ResultSet row =
        statement.executeQuery(
            "select path from duckdb_databases() where database_name = current_database()")) {
      row.next();
      return row.getString(1);
    }
  }
}
