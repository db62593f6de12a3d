package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.BatchLoad;
import io.sluice.connectors.sql.Connections;
import io.sluice.connectors.sql.StandardDialect;
import io.sluice.core.database.Connector;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Dialect.Capability;
import io.sluice.core.database.FailureClassifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.sqlite.JDBC;

/** SQLite, which runs within this process. The work schema's tables lie in the same file. */
public final class SqliteConnector implements Connector {
  private static final String PREFIX = "jdbc:sqlite:";
  private static final String NO_FILE = "08001";

  @Override
  public String urlPrefix() {
    return PREFIX;
  }

  /** Only with a write-ahead log can one connection read while another writes. */
  @Override
  public Connection connect(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    return Connections.setUp(open(url, projectFolder, false), "pragma journal_mode = wal");
  }

  @Override
  public Connection connectToRead(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    return open(url, projectFolder, true);
  }

  @Override
  public Dialect dialect(Connection connection, String workSchema) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("select file from pragma_database_list where name = 'main'")) {
      row.next();
      SqliteSyntax syntax = new SqliteSyntax();
      SqliteConversions conversions = new SqliteConversions(syntax);
      return new StandardDialect(
          "SQLite",
          Set.of(
              Capability.SAVEPOINTS,
              Capability.PARENTS_IN_ANY_ORDER,
              Capability.DELETE_WITH_CHILDREN),
          syntax,
          new SqliteCatalog(syntax, conversions, workSchema),
          conversions,
          new SqliteWorkspace(syntax, workSchema),
          (session, table, columns) ->
              new BatchLoad(
                  session,
                  table,
                  columns,
                  (insert, position, text, type) ->
                      insert.setObject(position, StoredForms.of(text, type))),
          new SqliteTargetWriter(syntax),
          new FileWriterLock(row.getString(1)),
          Optional.of(new SqliteDefinitions(syntax, conversions, workSchema)));
    }
  }

  @Override
  public FailureClassifier failures() {
    return new SqliteFailures();
  }

  private static Connection open(String url, Path projectFolder, boolean mustExist)
      throws SQLException {
    int end = url.contains("?") ? url.indexOf('?') : url.length();
    String path = url.substring(PREFIX.length(), end).strip().replaceFirst("^file:", "");
    if (path.isEmpty() || path.startsWith(":")) {
      throw new SQLException(
          "Sluice needs SQLite in a file, as in a url that ends in :warehouse.db", NO_FILE);
    }
    Path file = projectFolder.resolve(path).toAbsolutePath().normalize();
    if (mustExist && !Files.exists(file)) {
      throw new SQLException("There is no file " + file, NO_FILE);
    }
    Properties settings = new Properties();
    settings.setProperty("foreign_keys", "true");
    settings.setProperty("busy_timeout", "5000");
    settings.setProperty("cache_size", "-65536");
    settings.setProperty("jdbc.get_generated_keys", "false");
    Connection connection = JDBC.createConnection(PREFIX + file + url.substring(end), settings);
    Functions.addTo(connection);
    return TimesAsText.on(connection);
  }
}
