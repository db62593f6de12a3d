package io.sluice.connectors.mariadb;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** MySQL, from version 8.0.23. */
public final class MySqlConnector extends ProtocolConnector {
  private static final String PREFIX = "jdbc:mysql:";

  @Override
  public String urlPrefix() {
    return PREFIX;
  }

  /**
   * A TINYINT(1) may hold other numbers than 0 and 1, and a boolean takes those two all the same.
   */
  @Override
  public Connection connectToRead(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    Properties options = new Properties();
    options.putAll(credentials);
    options.setProperty("tinyInt1isBit", "false");
    return connect(url, options, projectFolder);
  }

  /** MySQL's usual login needs TLS, for which a new server signs a certificate itself. */
  @Override
  @Nullable Connection logIn(String url, Properties options) throws SQLException {
    if (!url.contains("useSSL=false")) {
      options.setProperty("sslMode", "trust");
    }
    return new org.mariadb.jdbc.Driver()
        .connect("jdbc:mariadb:" + url.substring(PREFIX.length()), options);
  }
}
