package io.sluice.connectors.mariadb;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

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

  @Override
  boolean isReadByItself(Product product) {
    return product == Product.MARIADB;
  }
}
