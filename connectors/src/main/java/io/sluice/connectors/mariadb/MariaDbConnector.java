package io.sluice.connectors.mariadb;

import org.jspecify.annotations.Nullable;
import java.util.Properties;
import java.sql.SQLException;
import java.sql.Connection;

/** MariaDB, from version 10.11. */
public final class MariaDbConnector extends ProtocolConnector {
  @Override
  public String urlPrefix() {
    return "jdbc:mariadb:";
  }

  @Override
  @Nullable Connection logIn(String url, Properties options) throws SQLException {
    options.setProperty("useBulkStmtsForInserts", "true");
    return new org.mariadb.jdbc.Driver().connect(url, options);
  }
}
