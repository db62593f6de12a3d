package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.Connections;
import io.sluice.connectors.sql.SingleWriter;
import io.sluice.core.database.Session;

/** Takes SQLite's one write lock before the first read, so that no other process writes between. */
final class FileWriterLock extends SingleWriter {
  FileWriterLock(String file) {
    super(file);
  }

  @Override
  public void beforeWriting(Session session) {
    super.beforeWriting(session);
    if (Connections.inTransaction(session)) {
      // The driver has begun a transaction that would take the lock only at its first write.
      session.execute("rollback");
      try {
        session.execute("begin immediate");
      } catch (RuntimeException e) {
        session.execute("begin");
        throw e;
      }
    }
  }
}
