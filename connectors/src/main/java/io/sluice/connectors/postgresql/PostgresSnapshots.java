package io.sluice.connectors.postgresql;

import io.sluice.core.database.Snapshots;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** Exported snapshots. */
final class PostgresSnapshots implements Snapshots {
  private static final String BEGIN = "set transaction isolation level repeatable read";

  /**
   * No such snapshot, up to version 16 and from 17 on; and one whose transaction has just ended.
   */
  private static final Set<String> GONE = Set.of("22023", "42704", "55000");

  @Override
  public String share(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(BEGIN);
      try (ResultSet name = statement.executeQuery("select pg_catalog.pg_export_snapshot()")) {
        name.next();
        return name.getString(1);
      }
    }
  }

  @Override
  public void adopt(Connection connection, String snapshot) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(BEGIN);
      statement.execute("set transaction snapshot '%s'".formatted(snapshot.replace("'", "''")));
    } catch (SQLException e) {
      throw GONE.contains(String.valueOf(e.getSQLState())) ? new GoneException(e) : e;
    }
  }
}
