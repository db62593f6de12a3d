package io.sluice.core.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.sluice.api.Internal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A database that Sluice can load: its dialect, and sessions on a pool of connections. */
public final class Database implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Session.class);
  private static final int MOST_CONNECTIONS = 24;
  private static final Duration CONNECTION_WAIT = Duration.ofSeconds(5);

  private final String name;
  private final String workSchema;
  private final Connector connector;
  private final FailureClassifier failures;
  private final Dialect dialect;
  private final Clock clock;
  private final ConnectionSource connections;
  private final HikariDataSource pool;
  private volatile List<String> subscribers = List.of();
  private volatile Consumer<String> observer = sql -> {};

  private enum Use {
    READ,
    COMMIT,
    ROLL_BACK,
    AUTO_COMMIT
  }

  /** Connects at once, so that a wrong address or password is reported here. */
  public Database(
      String name, Connector connector, ConnectionSource connections, String workSchema) {
    this(name, connector, connections, workSchema, Clock.systemUTC());
  }

  /** The same, with the clock by which all that is stored here is dated. */
  public Database(
      String name,
      Connector connector,
      ConnectionSource connections,
      String workSchema,
      Clock clock) {
    this.clock = clock;
    this.name = name;
    this.workSchema = workSchema;
    this.connector = connector;
    this.failures = connector.failures();
    HikariConfig settings = new HikariConfig();
    settings.setPoolName("sluice-" + name);
    settings.setDataSource(connections);
    settings.setAutoCommit(false);
    settings.setMinimumIdle(0);
    settings.setMaximumPoolSize(MOST_CONNECTIONS);
    settings.setConnectionTimeout(CONNECTION_WAIT.toMillis());
    settings.setInitializationFailTimeout(-1);
    try {
      Connection first = connections.getConnection();
      this.dialect = connector.dialect(first, workSchema);
      // Left to itself, the pool asks its first connection. If that has died meanwhile, the pool
      // keeps -1 as the level, and fails to set up any connection ever after.
      settings.setTransactionIsolation(Integer.toString(first.getTransactionIsolation()));
      connections.offerAgain(first);
    } catch (SQLException e) {
      throw unreachable(e);
    }
    this.connections = connections;
    this.pool = new HikariDataSource(settings);
  }

  /** The connection's name in the project. */
  public String name() {
    return name;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Clock clock() {
    return clock;
  }

  /** The present as the work schema holds times: in UTC, to the microsecond, without a zone. */
  public LocalDateTime now() {
    return LocalDateTime.ofInstant(clock.instant(), ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS);
  }

  /** The name of a table in the work schema. */
  public TableName workTable(String table) {
    return new TableName(workSchema, table);
  }

  /** The SQL for a table in the work schema. */
  public String work(String table) {
    return dialect.syntax().table(workTable(table));
  }

  /** Runs work that writes nothing. It never waits for a writer. */
  public <T> T read(Function<Session, T> work) {
    return run(Use.READ, new Cancellation(), work);
  }

  /** Runs work in a transaction, which commits unless the work throws. */
  public <T> T transaction(Function<Session, T> work) {
    return transaction(new Cancellation(), work);
  }

  public <T> T transaction(Cancellation cancellation, Function<Session, T> work) {
    return run(Use.COMMIT, cancellation, work);
  }

  /** A {@link #transaction} with no result. */
  public void write(Consumer<Session> work) {
    transaction(
        session -> {
          work.accept(session);
          return true;
        });
  }

  /** Runs work in a transaction that is always rolled back. */
  public <T> T trial(Cancellation cancellation, Function<Session, T> work) {
    return run(Use.ROLL_BACK, cancellation, work);
  }

  /** Runs statements that commit one by one. */
  public <T> T withoutTransaction(Cancellation cancellation, Function<Session, T> work) {
    return run(Use.AUTO_COMMIT, cancellation, work);
  }

  /** Shows the text of every statement from now on to an observer, without its arguments. */
  public void observe(Consumer<String> observer) {
    this.observer = observer;
  }

  /** The names of those who are told when a run in this database starts or ends. */
  @Internal
  public List<String> subscribers() {
    return subscribers;
  }

  @Internal
  public void subscribe(List<String> names) {
    subscribers = List.copyOf(names);
  }

  void ran(String sql, long startNanos) {
    log.debug("{} ms: {}", (System.nanoTime() - startNanos) / 1_000_000, sql);
    observer.accept(sql);
  }

  @Override
  public void close() {
    pool.close();
    connections.closeSpare();
  }

  Connector connector() {
    return connector;
  }

  DatabaseException failure(SQLException exception, Connection connection) {
    Failure failure = failures.classify(exception);
    String message = failures.message(exception);
    if (failure == Failure.CONNECTION) {
      message = "Lost the connection '%s': %s".formatted(name, message);
    }
    DatabaseException classified = new DatabaseException(failure, message, exception);
    dialect.workspace().contain(classified, connection);
    return classified;
  }

  private <T> T run(Use use, Cancellation cancellation, Function<Session, T> work) {
    Connection connection = borrow();
    Session session = new Session(connection, this, cancellation, use == Use.ROLL_BACK);
    boolean committed = use == Use.AUTO_COMMIT;
    try {
      connection.setAutoCommit(use == Use.AUTO_COMMIT);
      if (use != Use.READ) {
        dialect.locks().beforeWriting(session);
      }
      T result = work.apply(session);
      if (use == Use.COMMIT) {
        cancellation.throwIfCancelled();
        session.requireIntact();
        dialect.workspace().beforeCommit();
        connection.commit();
        committed = true;
      }
      return result;
    } catch (SQLException e) {
      throw failure(e, connection);
    } finally {
      if (!committed) {
        rollBack(session);
      }
      giveBack(connection, session.end());
    }
  }

  private static void rollBack(Session session) {
    try {
      session.connection().rollback();
    } catch (SQLException e) {
      // Closing the connection rolls back too, and the work's own failure is the one to report.
      session.retireConnection();
    }
  }

  /** The pool closes an evicted connection at once, so it must not be closed here as well. */
  private void giveBack(Connection connection, boolean reusable) {
    if (dialect.workspace().awaitsReopening()) {
      pool.getHikariPoolMXBean().softEvictConnections();
      pool.evictConnection(connection);
      return;
    }
    try {
      if (reusable) {
        connection.close();
        return;
      }
    } catch (SQLException e) {
      // The work has ended, whatever becomes of its connection.
    }
    pool.evictConnection(connection);
  }

  private Connection borrow() {
    try {
      return pool.getConnection();
    } catch (SQLException e) {
      // The pool only says that it waited. Its cause is why the last try to connect failed.
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw unreachable(cause instanceof SQLException known ? known : new SQLException(cause));
    }
  }

  private DatabaseException unreachable(SQLException exception) {
    return new DatabaseException(
        Failure.CONNECTION,
        "Cannot connect to '%s'. Check that the database is up, and its url, user and password in sluice.yaml: %s"
            .formatted(name, failures.message(exception)),
        exception);
  }
}
