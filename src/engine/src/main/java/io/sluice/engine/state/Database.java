package io.sluice.engine.state;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.h2.Driver;
import org.h2.api.ErrorCode;

/** The H2 file that holds all of the engine's state, on one connection, for one thread. */
public final class Database implements AutoCloseable {
  // WRITE_DELAY=0 writes each commit before it returns. RETENTION_TIME=0 lets the next commit
  // reuse its space, which is safe because every commit is forced to disk.
  private static final String SETTINGS =
      ";WRITE_DELAY=0;RETENTION_TIME=0;MAX_COMPACT_TIME=0;CACHE_SIZE=4096;QUERY_CACHE_SIZE=64"
          + ";TRACE_LEVEL_FILE=0;DB_CLOSE_ON_EXIT=FALSE";

  private static final long KEYS_IN_A_MILLISECOND = 1_000;

  private final Connection connection;
  private final List<Table<?>> tables = new ArrayList<>();
  private final boolean upgrading;
  private long lastKey;
  private long savedKey;
  private boolean changed;

  /** Opens the file, whose name is {@code base} with {@code .mv.db} added, or creates it. */
  public Database(Path base) {
    try {
      connection = Driver.load().connect("jdbc:h2:file:" + base + SETTINGS, new Properties());
      Schema.createIfAbsent(connection);
      connection.setAutoCommit(false);
      upgrading = Schema.beginUpgrade(connection);
    } catch (SQLException e) {
      throw failure(e);
    }
    savedKey = Long.parseLong(strings("select last_key from engine_keys").get(0));
    lastKey = savedKey;
  }

  /**
   * Whether the file was opened in format 1, which has no search index. The first transaction must
   * then fill that, and its commit ends the upgrade.
   */
  public boolean needsIndexing() {
    return upgrading;
  }

  /** The keys of the process instances that are running. */
  public List<Long> instanceKeys() {
    return strings("select id_ from act_ru_execution where id_ = proc_inst_id_").stream()
        .map(Long::valueOf)
        .toList();
  }

  /** When a key was given out, in epoch milliseconds. */
  public static long timeOf(long key) {
    return key / KEYS_IN_A_MILLISECOND;
  }

  /** For Operaton, which must neither commit nor close it. */
  public Connection connection() {
    return connection;
  }

  /** The kind is stored with each row, so it is part of the state's format. */
  public <T extends Table.Row> Table<T> table(String kind, Class<T> type) {
    Table<T> table = new Table<>(this, kind, type);
    tables.add(table);
    return table;
  }

  /**
   * A key that was never given out. Keys follow the clock, so that they do not repeat after the
   * state was deleted, and stay below 2^53, so that JavaScript reads them exactly.
   */
  public long nextKey() {
    lastKey = Math.max(lastKey + 1, System.currentTimeMillis() * KEYS_IN_A_MILLISECOND);
    return lastKey;
  }

  /** When this returns, the changes are on disk. */
  public void commit() {
    if (lastKey != savedKey) {
      update("update engine_keys set last_key = ?", lastKey);
    }
    try {
      connection.commit();
    } catch (SQLException e) {
      throw failure(e);
    }
    if (changed) {
      update("checkpoint sync");
    }
    savedKey = lastKey;
    changed = false;
  }

  public void rollback() {
    try {
      connection.rollback();
    } catch (SQLException e) {
      throw failure(e);
    }
    if (changed) {
      tables.forEach(Table::reload);
    }
    changed = false;
  }

  void update(String sql, Object... parameters) {
    changed = true;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, parameters);
      statement.execute();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  List<String> strings(String sql, Object... parameters) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, parameters);
      List<String> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** The result of a query for a key and a text. */
  Map<Long, String> texts(String sql, Object... parameters) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, parameters);
      Map<Long, String> texts = new LinkedHashMap<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          texts.put(rows.getLong(1), rows.getString(2));
        }
      }
      return texts;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static void bind(PreparedStatement statement, Object... parameters) throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
  }

  private static IllegalStateException failure(SQLException cause) {
    String message = "Cannot read or write the engine's state: " + cause.getMessage();
    if (cause.getErrorCode() == ErrorCode.FILE_CORRUPTED_1) {
      message += ". Or move that file away to start anew, without the instances that were running";
    }
    return new IllegalStateException(message, cause);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
