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
import io.sluice.core.database.TextCursor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Connects to MariaDB or MySQL through MariaDB's driver. The server says which it is, whatever the
 * url does. A schema is what both call a database.
 */
abstract class ProtocolConnector implements Connector {
  /** Logs in with these options, over which those in the url win. */
  abstract @Nullable Connection logIn(String url, Properties options) throws SQLException;

  /**
   * Whether a source that is this product is read through this connector, or as any JDBC database.
   */
  boolean isReadByItself(Product product) {
    return true;
  }

  @Override
  public Connection connect(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    Connection connection = open(url, credentials);
    if (isTooOld(connection)) {
      try (connection) {
        throw SluiceException.invalid(
            "sluice.yaml: a target's connection leads to MySQL %s, which can be a source but not a target. A target needs MySQL 8.0.23 or newer"
                .formatted(connection.getMetaData().getDatabaseProductVersion()));
      }
    }
    return Connections.setUpRemote(connection, product(connection).sessionSetup());
  }

  @Override
  public boolean isOwnProduct(String url, Properties credentials) {
    try (Connection connection = open(url, credentials)) {
      return isReadByItself(product(connection)) && !isTooOld(connection);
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
    Product product = product(connection);
    MariaDbSyntax syntax = new MariaDbSyntax(product);
    MariaDbConversions conversions =
        new MariaDbConversions(syntax, lastTimestamp(connection, product));
    return new StandardDialect(
        product.label(),
        Set.of(Capability.SAVEPOINTS, Capability.DELETE_WITH_CHILDREN),
        syntax,
        new MariaDbCatalog(syntax, conversions),
        conversions,
        product == Product.MYSQL
            ? new MySqlWorkspace(
                syntax, workSchema, value(connection, "@@sql_require_primary_key").equals("1"))
            : new MariaDbWorkspace(syntax, workSchema),
        new MariaDbBulkLoader(product),
        new MariaDbTargetWriter(syntax),
        new UserLocks(workSchema),
        Optional.of(new MariaDbDefinitions(syntax, conversions)));
  }

  @Override
  public TextCursor cursor(Connection connection, String query) throws SQLException {
    return JdbcCursor.of(connection, query, 1);
  }

  @Override
  public FailureClassifier failures() {
    return new MariaDbFailures();
  }

  private Connection open(String url, Properties credentials) throws SQLException {
    Properties options = new Properties();
    options.setProperty("connectTimeout", "5000");
    options.setProperty("allowMultiQueries", "true");
    options.setProperty("allowLocalInfile", "false");
    options.putAll(credentials);
    return Connections.understood(logIn(url, options));
  }

  private static Product product(Connection connection) throws SQLException {
    return version(connection).isMariaDBServer() ? Product.MARIADB : Product.MYSQL;
  }

  private static boolean isTooOld(Connection connection) throws SQLException {
    return product(connection) == Product.MYSQL
        && !version(connection).versionGreaterOrEqual(8, 0, 23);
  }

  private static org.mariadb.jdbc.client.ServerVersion version(Connection connection)
      throws SQLException {
    return connection.unwrap(org.mariadb.jdbc.Connection.class).getContext().getVersion();
  }

  /**
   * From MariaDB 11.5 on, and only on 64 bits, a TIMESTAMP's seconds have no sign, and reach 2106.
   */
  private static String lastTimestamp(Connection connection, Product product) throws SQLException {
    return product == Product.MYSQL
        ? "2038-01-19 03:14:07"
        : value(
            connection, "left(coalesce(from_unixtime(4294967295), from_unixtime(2147483647)), 19)");
  }

  private static String value(Connection connection, String expression) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select " + expression)) {
      row.next();
      return row.getString(1);
    }
  }
}
