package io.sluice.connectors.duckdb;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a failed commit, as on a full disk, from costing later rows. In a table that has deleted
 * rows, DuckDB 1.5 remembers the places of the rows that it took back. Its next checkpoint stores
 * them as deleted, and rows that are then committed to those places vanish without an error. Its
 * log is sound, so the file gets no checkpoint until it has been opened again.
 */
final class FailedCommits {
  private static final Logger log = LoggerFactory.getLogger(FailedCommits.class);
  private static final Map<String, FailedCommits> BY_FILE = new ConcurrentHashMap<>();

  /** The first setting fails a checkpoint that someone asks for, before it changes the file. */
  private static final String NO_CHECKPOINTS =
      """
      set debug_checkpoint_abort = 'before_header';
      pragma disable_checkpoint_on_shutdown;
      set checkpoint_threshold = '999 TiB'""";

  private static final String HAS_NO_CHECKPOINTS =
      "select lower(current_setting('debug_checkpoint_abort')) = 'before_header'";
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);
  private static final Duration BETWEEN_WAITS = Duration.ofSeconds(15);

  private final String file;
  private volatile boolean awaitsReopening;
  private Instant waitEnds = Instant.MIN;

  private FailedCommits(String file) {
    this.file = file;
  }

  /** The file is empty for a database in memory. */
  static FailedCommits of(String file) {
    return BY_FILE.computeIfAbsent(file, FailedCommits::new);
  }

  /** The caller still has the writer's turn. */
  synchronized void contain(String message, Connection connection) {
    // A database in memory stores nothing, and would be gone with its last connection.
    if (file.isEmpty() || !message.startsWith("TransactionContext Error: Failed to commit")) {
      return;
    }
    awaitsReopening = true;
    try (Statement statement = connection.unwrap(DuckDBConnection.class).createStatement()) {
      statement.execute(NO_CHECKPOINTS);
    } catch (SQLException e) {
      // If DuckDB has given the database up, it makes no checkpoint either.
      if (!String.valueOf(e.getMessage()).contains("FATAL Error")) {
        log.warn(
            "Cannot turn off checkpoints of {} after a failed commit: {}", file, e.getMessage());
      }
    }
  }

  boolean awaitsReopening() {
    return awaitsReopening;
  }

  /**
   * Whether a new connection may stay. It would keep the file open, so now and then the old ones
   * get a moment to close. If one stays, work goes on safely, and only the log grows.
   */
  synchronized boolean admits(Connection connection) throws SQLException {
    if (awaitsReopening && !hasNoCheckpoints(connection)) {
      awaitsReopening = false;
      waitEnds = Instant.MIN;
    }
    if (!awaitsReopening) {
      return true;
    }
    Instant now = Instant.now();
    if (now.isAfter(waitEnds.plus(BETWEEN_WAITS))) {
      waitEnds = now.plus(LONGEST_WAIT);
    }
    return now.isAfter(waitEnds);
  }

  static void letOthersClose() {
    LockSupport.parkNanos(PAUSE.toNanos());
  }

  private static boolean hasNoCheckpoints(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(HAS_NO_CHECKPOINTS)) {
      return row.next() && row.getBoolean(1);
    }
  }
}
