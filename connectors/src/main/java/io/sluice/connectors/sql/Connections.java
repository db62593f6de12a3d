package io.sluice.connectors.sql;

import io.sluice.core.database.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Steps on a JDBC connection that every database needs. */
public final class Connections {
  private static final Duration SET_UP_WAIT = Duration.ofSeconds(10);

  private Connections() {}

  /** Runs a script on what a driver gave, and closes the connection if that fails. */
  public static Connection setUp(@Nullable Connection given, String script) throws SQLException {
    Connection connection = understood(given);
    try (Statement statement = connection.createStatement()) {
      statement.execute(script);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /**
   * {@link #setUp} for a server, which may fall silent after the login. One thread opens all of a
   * pool's connections, so a wait without end would leave the pool empty for good.
   */
  public static Connection setUpRemote(@Nullable Connection given, String script)
      throws SQLException {
    return setUpWithin(SET_UP_WAIT, understood(given), script);
  }

  static Connection setUpWithin(Duration wait, Connection connection, String script)
      throws SQLException {
    // A load's statements may take hours, so the limit ends with the script.
    int usersOwn = connection.getNetworkTimeout();
    connection.setNetworkTimeout(Runnable::run, Math.toIntExact(wait.toMillis()));
    setUp(connection, script).setNetworkTimeout(Runnable::run, usersOwn);
    return connection;
  }

  public static boolean inTransaction(Session session) {
    try {
      return !session.connection().getAutoCommit();
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  /** What a driver gave for a url, which is null if it is not its own. */
  public static Connection understood(@Nullable Connection connection) throws SQLException {
    if (connection == null) {
      throw new SQLException("The driver does not understand the url", "08001");
    }
    return connection;
  }
}
