package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.Connections;
import io.sluice.connectors.sql.SingleWriter;
import io.sluice.connectors.sql.StandardDialect;
import io.sluice.core.database.Connector;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.FailureClassifier;
import io.sluice.core.database.TextCursor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** DuckDB, which runs within this process. One process at a time holds a database's file. */
public final class DuckDbConnector implements Connector {
  private static final String PREFIX = "jdbc:duckdb:";

  // These are statements, not properties: connections to one file must agree on their properties.
  private static final String SESSION_SETUP =
      """
      set autoinstall_known_extensions = false;
      set autoload_known_extensions = false;
      set session TimeZone = 'UTC';
      set session Calendar = 'gregorian';
      set session file_search_path = '%s';""";

  /** An address, taken apart. An in-memory database has no file. */
  private record Address(@Nullable Path file, String options) {
    static Address of(String url, Path projectFolder) {
      int end = url.contains(";") ? url.indexOf(';') : url.length();
      String path = url.substring(PREFIX.length(), end).strip();
      boolean inMemory =
          path.isEmpty() || path.startsWith(":memory:") || path.startsWith("memory:");
      return new Address(
          inMemory ? null : projectFolder.resolve(path).toAbsolutePath().normalize(),
          url.substring(end));
    }

    /** An in-memory database needs a name for its connections to share it. */
    String url() {
      return PREFIX + (file == null ? ":memory:sluice" : file) + options;
    }
  }

  @Override
  public String urlPrefix() {
    return PREFIX;
  }

  /** DuckDB has no users, so the credentials are not needed. */
  @Override
  public Connection connect(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    return open(Address.of(url, projectFolder), new Properties(), projectFolder);
  }

  @Override
  public Connection connectToRead(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    Address address = Address.of(url, projectFolder);
    if (address.file() != null && !Files.exists(address.file())) {
      throw new SQLException("IO Error: There is no file " + address.file());
    }
    Properties streaming = new Properties();
    streaming.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    return open(address, streaming, projectFolder);
  }

  @Override
  public Dialect dialect(Connection connection, String workSchema) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select current_database()")) {
      row.next();
      DuckDbSyntax syntax = new DuckDbSyntax(row.getString(1));
      String file = file(connection);
      DuckDbConversions conversions = new DuckDbConversions(syntax);
      return new StandardDialect(
          "DuckDB",
          Set.of(),
          syntax,
          new DuckDbCatalog(syntax),
          conversions,
          new DuckDbWorkspace(syntax, workSchema, file),
          (session, table, columns) ->
              AppenderLoad.open(session, syntax, conversions, table, columns),
          new DuckDbTargetWriter(syntax),
          new SingleWriter(file),
          Optional.of(new DuckDbDefinitions(syntax, conversions)));
    }
  }

  @Override
  public TextCursor cursor(Connection connection, String query) throws SQLException {
    return new ChunkCursor(connection, query);
  }

  @Override
  public FailureClassifier failures() {
    return new DuckDbFailures();
  }

  /** As DuckDB names it, with links followed. Empty for a database in memory. */
  private static String file(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                "select coalesce(path, '') from duckdb_databases() where database_name = current_database()")) {
      row.next();
      return row.getString(1);
    }
  }

  /**
   * One at a time. If two threads open a file while its last connection closes, DuckDB loses track
   * of it, and refuses every new connection for as long as one of theirs lasts.
   */
  private static synchronized @Nullable Connection attach(Address address, Properties properties)
      throws SQLException {
    return new DuckDBDriver().connect(address.url(), properties);
  }

  private static Connection open(Address address, Properties properties, Path projectFolder)
      throws SQLException {
    String setup =
        SESSION_SETUP.formatted(projectFolder.toAbsolutePath().toString().replace("'", "''"));
    while (true) {
      Connection connection = Connections.setUp(attach(address, properties), setup);
      try {
        String file = file(connection);
        if (FailedCommits.of(file).admits(connection)) {
          Optional<String> limit = MemoryLimit.of(file).settingFor(address.options());
          return limit.isPresent() ? Connections.setUp(connection, limit.get()) : connection;
        }
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
      connection.close();
      FailedCommits.letOthersClose();
    }
  }
}
