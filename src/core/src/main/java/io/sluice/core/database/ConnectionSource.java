package io.sluice.core.database;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Gives the pool its connections through a {@link Connector}, which sets each session up. */
public final class ConnectionSource implements DataSource {
  private final Opener opener;
  private final AtomicReference<@Nullable Connection> spare = new AtomicReference<>();

  /** Opens a new connection. */
  public interface Opener {
    Connection open() throws SQLException;
  }

  public ConnectionSource(
      Connector connector, String url, Properties credentials, Path projectFolder) {
    this(() -> connector.connect(url, credentials, projectFolder));
  }

  public ConnectionSource(Opener opener) {
    this.opener = opener;
  }

  /** Keeps the first connection for the pool: opening an embedded database twice is slow. */
  void offerAgain(Connection connection) {
    spare.set(connection);
  }

  /** The pool closes only the connections that it has asked for. */
  void closeSpare() {
    Connection unused = spare.getAndSet(null);
    if (unused != null) {
      try {
        unused.close();
      } catch (SQLException e) {
        // No work was done on it.
      }
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection open = spare.getAndSet(null);
    return open != null ? open : opener.open();
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter writer) {}

  @Override
  public void setLoginTimeout(int seconds) {}

  /** The seconds for which a closing pool waits for its own thread, before it warns of that. */
  @Override
  public int getLoginTimeout() {
    return 1;
  }

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
