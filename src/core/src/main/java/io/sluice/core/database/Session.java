package io.sluice.core.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection, for the length of one transaction. Arguments are bound to {@code ?}; SQL without
 * arguments is sent as it is, so a user's {@code ?} operator stays one. Failures are {@link
 * DatabaseException}s.
 */
public final class Session {
  private static final Logger log = LoggerFactory.getLogger(Session.class);
  private static final int FETCH_SIZE = 2_000;

  private final Connection connection;
  private final Database database;
  private final Cancellation cancellation;
  private final Deque<Runnable> atEnd = new ArrayDeque<>();
  private final boolean trial;
  private boolean retired;
  private boolean metFailure;

  /** Reads the current row. */
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Takes the current row. */
  public interface RowConsumer {
    void accept(ResultSet row) throws SQLException;
  }

  private interface Outcome<T> {
    T read(Statement executed) throws SQLException;
  }

  Session(Connection connection, Database database, Cancellation cancellation, boolean trial) {
    this.trial = trial;
    this.connection = connection;
    this.database = database;
    this.cancellation = cancellation;
  }

  public Database database() {
    return database;
  }

  /** Whether its writes are only tried, and will be rolled back. */
  public boolean isTrial() {
    return trial;
  }

  public Dialect dialect() {
    return database.dialect();
  }

  /** Runs a statement that gives no rows, and returns the number that it changed, or 0. */
  public long execute(String sql, @Nullable Object... arguments) {
    return run(sql, 0, arguments, statement -> Math.max(0, statement.getLargeUpdateCount()));
  }

  /** Streams a query's narrow rows. A statement that gives no result has no rows. */
  public void forEach(String sql, RowConsumer consumer, @Nullable Object... arguments) {
    read(sql, FETCH_SIZE, consumer, arguments);
  }

  /**
   * Streams a query of texts and whole numbers whose rows may be of any width. The session serves
   * nothing else meanwhile, and work that leaves rows unread may cost it its connection.
   */
  public void stream(String query, Consumer<Stream<List<@Nullable String>>> work) {
    String sql = dialect().syntax().respelled(query);
    long start = System.nanoTime();
    try (TextCursor cursor = database.connector().cursor(connection, sql)) {
      cancellably(
          cursor::cancel,
          () -> {
            work.accept(Stream.generate(() -> next(cursor)).takeWhile(Objects::nonNull));
            return 0;
          });
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      database.ran(sql, start);
    }
  }

  private @Nullable List<@Nullable String> next(TextCursor cursor) {
    try {
      return cursor.next();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private void read(String sql, int fetchSize, RowConsumer consumer, @Nullable Object[] arguments) {
    run(
        sql,
        fetchSize,
        arguments,
        statement -> {
          try (ResultSet rows = statement.getResultSet()) {
            while (rows != null && rows.next()) {
              consumer.accept(rows);
            }
          }
          return true;
        });
  }

  public <T> List<T> list(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
    List<T> rows = new ArrayList<>();
    // Not through a cursor, which would keep the database from using several cores.
    read(sql, 0, row -> rows.add(mapper.map(row)), arguments);
    return rows;
  }

  /** The row of a query that gives at most one. A row that maps to null counts as none. */
  public <T> Optional<T> first(String sql, RowMapper<T> mapper, @Nullable Object... arguments) {
    List<T> rows = list(sql, mapper, arguments);
    return rows.isEmpty() ? Optional.empty() : Optional.ofNullable(rows.get(0));
  }

  /** The one number that a query gives; 0 for null or no row. */
  public long number(String sql, @Nullable Object... arguments) {
    return first(sql, row -> row.getLong(1), arguments).orElse(0L);
  }

  /** Whether {@code select 1 from} followed by this text has a row. */
  public boolean exists(String from, @Nullable Object... arguments) {
    return number(dialect().syntax().anyRow(from), arguments) == 1;
  }

  /** Runs work that is undone, alone, if it throws. Needs savepoints. */
  public void withSavepoint(Runnable work) {
    execute("savepoint sluice_trial");
    try {
      work.run();
    } catch (RuntimeException e) {
      if (!(e instanceof DatabaseException failure) || failure.failure().isCausedByRows()) {
        execute("rollback to savepoint sluice_trial");
        execute("release savepoint sluice_trial");
      }
      throw e;
    }
    execute("release savepoint sluice_trial");
  }

  /** Runs the action after the commit or rollback, while the connection is still this session's. */
  public void atEnd(Runnable action) {
    atEnd.push(action);
  }

  /** The JDBC connection, for a dialect's own paths. */
  public Connection connection() {
    return connection;
  }

  /** Runs one of a dialect's own paths, which the canceller ends if the work is cancelled. */
  public long cancellably(Cancellation.Canceller canceller, LongSupplier work) {
    try {
      cancellation.started(canceller);
      return work.getAsLong();
    } finally {
      cancellation.ended(canceller);
    }
  }

  /** Classifies an exception met on {@link #connection()}. */
  public DatabaseException failure(SQLException exception) {
    metFailure = true;
    DatabaseException failure = database.failure(exception, connection);
    cancellation.throwIfCancelled();
    dialect().workspace().learnFrom(failure);
    return failure;
  }

  public void throwIfCancelled() {
    cancellation.throwIfCancelled();
  }

  /** Closes the connection when this session ends, instead of handing it to the next one. */
  void retireConnection() {
    retired = true;
  }

  /** Fails in a transaction that a failure has aborted, whose commit would roll back in silence. */
  void requireIntact() {
    if (metFailure) {
      execute("select 1");
    }
  }

  /** Returns whether the connection may be used again. */
  boolean end() {
    while (!atEnd.isEmpty()) {
      try {
        atEnd.pop().run();
      } catch (RuntimeException e) {
        log.debug("A connection that cannot be tidied is not used again", e);
        retired = true;
      }
    }
    return !retired;
  }

  private <T> T run(
      String written, int fetchSize, @Nullable Object[] arguments, Outcome<T> outcome) {
    String sql = dialect().syntax().respelled(written);
    long start = System.nanoTime();
    try (Statement statement =
        arguments.length == 0 ? connection.createStatement() : connection.prepareStatement(sql)) {
      statement.setFetchSize(fetchSize);
      Cancellation.Canceller canceller = statement::cancel;
      try {
        cancellation.started(canceller);
        if (arguments.length > 0 && statement instanceof PreparedStatement prepared) {
          for (int i = 0; i < arguments.length; i++) {
            prepared.setObject(i + 1, arguments[i]);
          }
          prepared.execute();
        } else {
          statement.setEscapeProcessing(false);
          statement.execute(sql);
        }
        return outcome.read(statement);
      } finally {
        cancellation.ended(canceller);
        database.ran(sql, start);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
