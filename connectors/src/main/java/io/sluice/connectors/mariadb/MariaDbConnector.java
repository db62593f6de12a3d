package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.Connections;
import io.sluice.connectors.sql.StandardDialect;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Connector;
import io.sluice.core.database.Database;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Dialect.Capability;
import io.sluice.core.database.FailureClassifier;
import io.sluice.core.database.JdbcCursor;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TextCursor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** MariaDB, from version 10.11. A schema is what MariaDB calls a database. */
public final class MariaDbConnector implements Connector {
  /** Zero dates stay allowed, so that a table that has them can still be read and staged. */
  static final String SQL_MODE =
      "STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_ZERO_IN_DATE,NO_ENGINE_SUBSTITUTION";

  // Recursion would stop at 1,000 levels, and a source's slow reader be cut off after a minute.
  private static final String SESSION_SETUP =
      """
      set time_zone = '+00:00', lc_time_names = 'en_US', sql_quote_show_create = 1, sql_mode = '%s',
        max_recursive_iterations = 4294967295, net_write_timeout = 3600;
      set session transaction isolation level read committed"""
          .formatted(SQL_MODE);

  @Override
  public String urlPrefix() {
    return "jdbc:mariadb:";
  }

  @Override
  public Connection connect(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    Connection connection = logIn(url, credentials);
    if (connection != null && !isMariaDb(connection)) {
      try (connection) {
        throw SluiceException.invalid(
            "sluice.yaml: a target's connection leads to MySQL %s, which can be a source but not a target. Load PostgreSQL, DuckDB or MariaDB"
                .formatted(connection.getMetaData().getDatabaseProductVersion()));
      }
    }
    return Connections.setUpRemote(connection, SESSION_SETUP);
  }

  @Override
  public boolean isOwnProduct(String url, Properties credentials) {
    try (Connection connection = logIn(url, credentials)) {
      return connection == null || isMariaDb(connection);
    } catch (SQLException e) {
      // Whoever connects next reports it.
      return true;
    }
  }

  @Override
  public String workSchema(Function<String, Database> opener, List<String> mappings) {
    try (Database database = opener.apply(USUAL_WORK_SCHEMA)) {
      return database.transaction(session -> new WorkSchemaChoice(session, mappings).name());
    }
  }

  @Override
  public Dialect dialect(Connection connection, String workSchema) throws SQLException {
    Syntax syntax = new MariaDbSyntax();
    MariaDbConversions conversions = new MariaDbConversions(syntax, lastTimestamp(connection));
    return new StandardDialect(
        "MariaDB",
        Set.of(Capability.SAVEPOINTS, Capability.DELETE_WITH_CHILDREN),
        syntax,
        new MariaDbCatalog(syntax, conversions),
        conversions,
        new MariaDbWorkspace(syntax, workSchema),
        BatchLoad::new,
        new MariaDbTargetWriter(syntax),
        new UserLocks(workSchema));
  }

  @Override
  public TextCursor cursor(Connection connection, String query) throws SQLException {
    return JdbcCursor.of(connection, query, 1);
  }

  @Override
  public FailureClassifier failures() {
    return new MariaDbFailures();
  }

  private static @Nullable Connection logIn(String url, Properties credentials)
      throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("connectTimeout", "5000");
    properties.setProperty("allowMultiQueries", "true");
    properties.setProperty("allowLocalInfile", "false");
    properties.setProperty("useBulkStmtsForInserts", "true");
    properties.putAll(credentials);
    return new org.mariadb.jdbc.Driver().connect(url, properties);
  }

  private static boolean isMariaDb(Connection connection) throws SQLException {
    return connection
        .unwrap(org.mariadb.jdbc.Connection.class)
        .getContext()
        .getVersion()
        .isMariaDBServer();
  }

  /** From 11.5 on, and only on 64 bits, a TIMESTAMP's seconds have no sign, and reach 2106. */
  private static String lastTimestamp(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                "select left(coalesce(from_unixtime(4294967295), from_unixtime(2147483647)), 19)")) {
      row.next();
      return row.getString(1);
    }
  }
}
