package io.sluice.workers.faults;

import io.sluice.core.database.Connector;
import io.sluice.core.database.Database;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Failure;
import io.sluice.core.database.FailureClassifier;
import io.sluice.core.database.Snapshots;
import io.sluice.core.database.TextCursor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.function.Function;

/** Stands in for the target's connector in the worker's process, and taps its connections. */
public final class TappedConnector implements Connector {
  static final String PREFIX_PROPERTY = "sluice.faults.prefix";

  private final Connector real =
      ServiceLoader.load(Connector.class).stream()
          .filter(provider -> provider.type() != TappedConnector.class)
          .map(ServiceLoader.Provider::get)
          .filter(connector -> connector.urlPrefix().equals(urlPrefix()))
          .findFirst()
          .orElseThrow();

  @Override
  public String urlPrefix() {
    return System.getProperty(PREFIX_PROPERTY);
  }

  @Override
  public Connection connect(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    return TappedConnection.on(real.connect(url, credentials, projectFolder));
  }

  @Override
  public Connection connectToRead(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    return real.connectToRead(url, credentials, projectFolder);
  }

  @Override
  public TextCursor cursor(Connection connection, String query) throws SQLException {
    return real.cursor(connection, query);
  }

  @Override
  public boolean isOwnProduct(String url, Properties credentials) {
    return real.isOwnProduct(url, credentials);
  }

  @Override
  public String workSchema(Function<String, Database> opener, List<String> mappings) {
    return real.workSchema(opener, mappings);
  }

  @Override
  public Dialect dialect(Connection connection, String workSchema) throws SQLException {
    return real.dialect(connection, workSchema);
  }

  @Override
  public Optional<Snapshots> snapshots() {
    return real.snapshots();
  }

  @Override
  public FailureClassifier failures() {
    FailureClassifier failures = real.failures();
    return new FailureClassifier() {
      @Override
      public Failure classify(SQLException exception) {
        TappedConnection.note(exception);
        return failures.classify(exception);
      }

      @Override
      public String message(SQLException exception) {
        return failures.message(exception);
      }
    };
  }
}
