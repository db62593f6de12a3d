package io.sluice.connectors.testing;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * A new, empty database for one test. It holds no connection between calls, so another process may
 * open a DuckDB file meanwhile.
 */
public final class TestDatabase implements AutoCloseable {
  private final String url;
  private final String user;
  private final String sessionSetup;
  private final UnaryOperator<String> translation;
  private final Runnable drop;

  TestDatabase(String url, String user, String sessionSetup, Runnable drop) {
    this(url, user, sessionSetup, script -> script, drop);
  }

  /** A database for which the tests' standard SQL needs translating. */
  TestDatabase(
      String url,
      String user,
      String sessionSetup,
      UnaryOperator<String> translation,
      Runnable drop) {
    this.translation = translation;
    this.url = url;
    this.user = user;
    this.sessionSetup = sessionSetup;
    this.drop = drop;
  }

  public static TestDatabase postgresql() {
    return PostgresServer.shared().newDatabase();
  }

  /**
   * MariaDB's schemas belong to the server, so the tests' databases share them. Closing drops those
   * that were made meanwhile. Scripts here may use {@code "name"} and {@code ||} as in standard
   * SQL.
   */
  public static TestDatabase mariadb() {
    return MariaDbServer.shared().newDatabase();
  }

  /** As {@link #mariadb}, on the server that {@link MySqlServer} starts. */
  public static TestDatabase mysql() {
    return MySqlServer.newDatabase();
  }

  public static TestDatabase sqlite() {
    Path folder = QuickFolders.create("sqlite");
    return new TestDatabase(
        "jdbc:sqlite:" + folder.resolve("warehouse.db"),
        "",
        "pragma foreign_keys = on",
        () -> Machine.delete(folder));
  }

  public static TestDatabase duckdb() {
    return duckdbIn(QuickFolders.create("duckdb"));
  }

  /** For measurements. */
  public static TestDatabase duckdbOnDisk() {
    return duckdbIn(Machine.temporaryFolder("duckdb"));
  }

  private static TestDatabase duckdbIn(Path folder) {
    return duckdb(folder.resolve("warehouse.duckdb"), () -> Machine.delete(folder));
  }

  /** A file that stays. */
  public static TestDatabase duckdb(Path file) {
    return duckdb(file, () -> {});
  }

  private static TestDatabase duckdb(Path file, Runnable drop) {
    return new TestDatabase("jdbc:duckdb:" + file, "", "set TimeZone = 'UTC'", drop);
  }

  public boolean hasMySqlProtocol() {
    return url.startsWith("jdbc:mariadb:") || url.startsWith("jdbc:mysql:");
  }

  public boolean isSqlite() {
    return url.startsWith("jdbc:sqlite:");
  }

  public String url() {
    return url;
  }

  /** The user, who needs no password. Empty for DuckDB and SQLite. */
  public String user() {
    return user;
  }

  public Properties credentials() {
    Properties credentials = new Properties();
    if (!user.isEmpty()) {
      credentials.setProperty("user", user);
    }
    return credentials;
  }

  /** This database as the value of a connection in {@code sluice.yaml}. */
  public String connectionYaml() {
    return user.isEmpty()
        ? "{url: '%s'}".formatted(url)
        : "{url: '%s', user: %s}".formatted(url, user);
  }

  /** A connection in UTC that commits each statement. The caller closes it. */
  public Connection connect() throws SQLException {
    Properties properties = credentials();
    if (hasMySqlProtocol()) {
      properties.setProperty("allowPublicKeyRetrieval", "true");
      properties.setProperty("allowMultiQueries", "true");
    }
    Connection connection =
        DriverManager.getConnection(url.replace("jdbc:mysql:", "jdbc:mariadb:"), properties);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sessionSetup);
    }
    return connection;
  }

  /** Runs statements that are separated by semicolons. */
  public void execute(String script) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      if (isSqlite()) {
        // Its execute runs only the first statement.
        statement.executeUpdate(script);
      } else {
        statement.execute(translation.apply(script));
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + "\nin: " + script, e);
    }
  }

  /**
   * A query's rows, with columns joined by {@code |} and null as {@code ~}. Booleans, decimals and
   * timestamps without a zone read the same on every database.
   */
  public List<String> rows(String query) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(text(result, column));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + "\nin: " + query, e);
    }
  }

  @Override
  public void close() {
    drop.run();
  }

  private String text(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    if (value == null) {
      return "~";
    }
    if (value instanceof Boolean) {
      return value.toString();
    }
    if (isSqlite() && value instanceof Number number) {
      // Only the declared type tells what the number is.
      String type = row.getMetaData().getColumnTypeName(column);
      int scale = row.getMetaData().getScale(column);
      return type.startsWith("BOOL")
          ? String.valueOf(number.intValue() != 0)
          : scale > 0
              ? new BigDecimal(number.toString()).setScale(scale).toPlainString()
              : row.getString(column);
    }
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    String text = row.getString(column);
    return value instanceof Timestamp && text.contains(".") && !text.contains("+")
        ? text.replaceFirst("\\.?0*$", "")
        : text;
  }
}
