package io.sluice.connectors.mariadb;

import io.sluice.core.Digests;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Locks;
import io.sluice.core.database.Session;
import java.time.Duration;

/** Named locks through GET_LOCK. They belong to the connection, so they outlast DDL's commits. */
final class UserLocks implements Locks {
  private static final Duration ONE_WAIT = Duration.ofMinutes(1);
  private static final int NO_SUCH_CONNECTION = 1094;

  private final String workSchema;

  UserLocks(String workSchema) {
    this.workSchema = workSchema;
  }

  @Override
  public void beforeWriting(Session session) {}

  @Override
  public void lock(Session session, String name) {
    take(session, key(name), ONE_WAIT, () -> {});
  }

  @Override
  public void seize(Session session, String name, Duration patience) {
    String key = key(name);
    take(session, key, patience, () -> disconnectHolder(session, key));
  }

  private static void take(Session session, String key, Duration wait, Runnable afterEachWait) {
    session.atEnd(() -> session.execute("do release_lock(?)", key));
    while (session.number("select get_lock(?, ?)", key, Math.ceil(wait.toMillis() / 1000.0)) != 1) {
      session.throwIfCancelled();
      afterEachWait.run();
    }
  }

  private static void disconnectHolder(Session session, String key) {
    long holder = session.number("select is_used_lock(?)", key);
    try {
      if (holder != 0) {
        session.execute("kill connection " + holder);
      }
    } catch (DatabaseException e) {
      if (MariaDbFailures.number(e) != NO_SUCH_CONNECTION) {
        throw e;
      }
    }
  }

  private String key(String name) {
    return "sluice " + Digests.shortHash(workSchema + "\0" + name, 32);
  }
}
