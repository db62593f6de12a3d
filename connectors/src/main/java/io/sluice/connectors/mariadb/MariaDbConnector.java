package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.Connections;
import io.sluice.connectors.sql.StandardDialect;
import io.sluice.core.database.Connector;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Dialect.Capability;
import io.sluice.core.database.FailureClassifier;
import io.sluice.core.database.JdbcCursor;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TextCursor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;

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
    Properties properties = new Properties();
    properties.setProperty("connectTimeout", "5000");
    properties.setProperty("allowMultiQueries", "true");
    properties.setProperty("allowLocalInfile", "false");
    properties.setProperty("useBulkStmtsForInserts", "true");
    properties.putAll(credentials);
    return Connections.setUpRemote(
        new org.mariadb.jdbc.Driver().connect(url, properties), SESSION_SETUP);
  }

  @Override
  public Dialect dialect(Connection connection, String workSchema) {
    Syntax syntax = new MariaDbSyntax();
    MariaDbConversions conversions = new MariaDbConversions(syntax);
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
}
