package io.sluice.core.database;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * Lets several connections read a database as it was at one moment. Each call begins a transaction.
 */
public interface Snapshots {

  /** The transaction that shared the snapshot has ended, or was on another server. */
  final class GoneException extends SQLException {
    private static final long serialVersionUID = 1L;

    public GoneException(SQLException cause) {
      super(cause);
    }
  }

  /** Returns the name under which others can adopt this transaction's snapshot, until it ends. */
  String share(Connection connection) throws SQLException;

  /** Makes the transaction see what the one that shares the snapshot sees. */
  void adopt(Connection connection, String snapshot) throws SQLException;
}
