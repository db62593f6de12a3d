package io.sluice.core.database;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.function.Function;

/** How a kind of database plugs in. Found through {@link ServiceLoader}. */
public interface Connector {
  String USUAL_WORK_SCHEMA = "sluice";

  /** Sluice's own connectors, and those among the plugins. */
  static List<Connector> installed(ClassLoader plugins) {
    return ServiceLoader.load(Connector.class, plugins).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }

  /** The start of the JDBC addresses that it serves, such as {@code jdbc:postgresql:}. */
  String urlPrefix();

  /**
   * Opens a connection whose results depend on neither the JVM's zone nor its locale: the session
   * is in UTC and strict, at READ COMMITTED where there is a choice. It gives up within seconds on
   * a server that does not answer. Relative paths start at {@code projectFolder}.
   */
  Connection connect(String url, Properties credentials, Path projectFolder) throws SQLException;

  /** A connection for reading a source, whose results are streamed and never held whole. */
  default Connection connectToRead(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    return connect(url, credentials, projectFolder);
  }

  /** Streams a query of texts and whole numbers, within the connection's transaction. */
  default TextCursor cursor(Connection connection, String query) throws SQLException {
    return JdbcCursor.of(connection, query);
  }

  /**
   * Empty where two connections cannot read in one snapshot, so that {@code partitions} is refused.
   */
  default Optional<Snapshots> snapshots() {
    return Optional.empty();
  }

  /**
   * Whether the server at an address of this connector is its product. Another one, which only
   * speaks the same protocol, is no target, and is read as any other JDBC database is.
   */
  default boolean isOwnProduct(String url, Properties credentials) {
    return true;
  }

  /**
   * The work schema of a project that names none.
   *
   * @param opener opens the project's database with a work schema; the caller closes it
   * @param mappings the names of the project's mappings
   */
  default String workSchema(Function<String, Database> opener, List<String> mappings) {
    return USUAL_WORK_SCHEMA;
  }

  /** The dialect of the database behind a connection. It may ask for the server's version. */
  Dialect dialect(Connection connection, String workSchema) throws SQLException;

  FailureClassifier failures();
}
