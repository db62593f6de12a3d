package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.Connections;
import io.sluice.core.Digests;
import io.sluice.core.database.Locks;
import io.sluice.core.database.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.postgresql.PGConnection;

/** Named locks as advisory locks, which belong to the transaction where there is one. */
final class AdvisoryLocks implements Locks {
  // Waiting in line, unlike polling, gets the lock from a holder that commits often.
  private static final String SEIZE =
      """
      do $$ declare usual text := current_setting('lock_timeout'); begin
        perform set_config('lock_timeout', '%3$s', true);
        loop begin
          perform %1$s(%2$s);
          exit;
        exception when lock_not_available then
          perform pg_terminate_backend(pid) from (
            with held as materialized (
              select * from pg_locks where locktype = 'advisory' and granted
                and database = (select oid from pg_database where datname = current_database())),
            holder as (select pid from held where objsubid = 1 and (classid::bigint << 32 | objid::bigint) = %2$s)
            select pid from holder union all
            select pid from held where objsubid = 2 and classid = %4$s and objid::bigint in (select pid from holder)) frozen;
        end; end loop;
        perform set_config('lock_timeout', usual, true);
      end $$""";

  /** A helper holds a lock of this number and the process id of the session that it helps. */
  private static final int HELPERS = 0x736c6963;

  private final String workSchema;

  /**
   * The server's process behind each connection that has taken a lock. The driver knows only the id
   * that it was told at the login, which a pooler makes up, and a session may be too busy to be
   * asked when it needs a helper.
   */
  private final Map<PGConnection, Long> processes =
      Collections.synchronizedMap(new WeakHashMap<>());

  AdvisoryLocks(String workSchema) {
    this.workSchema = workSchema;
  }

  @Override
  public void beforeWriting(Session session) {}

  @Override
  public void lock(Session session, String name) {
    long key = key(name);
    noteProcess(session);
    session.execute("select %s(%s)".formatted(lockFunction(session, key), key));
  }

  @Override
  public void seize(Session session, String name, Duration patience) {
    long key = key(name);
    noteProcess(session);
    session.execute(
        SEIZE.formatted(
            lockFunction(session, key), key, Math.max(1, patience.toMillis()), HELPERS));
  }

  @Override
  public void tie(Session helper, Session session) {
    Long process = processes.get(driverConnection(session));
    if (process != null) {
      helper.execute("select pg_advisory_xact_lock_shared(%s, %s)".formatted(HELPERS, process));
    }
  }

  private void noteProcess(Session session) {
    PGConnection connection = driverConnection(session);
    if (!processes.containsKey(connection)) {
      processes.put(connection, session.number("select pg_backend_pid()"));
    }
  }

  private static PGConnection driverConnection(Session session) {
    try {
      return session.connection().unwrap(PGConnection.class);
    } catch (SQLException e) {
      throw session.failure(e);
    }
  }

  private long key(String name) {
    return Long.parseLong(Digests.shortHash(workSchema + "\0" + name, 15), 16);
  }

  private static String lockFunction(Session session, long key) {
    if (Connections.inTransaction(session)) {
      return "pg_advisory_xact_lock";
    }
    session.atEnd(() -> session.execute("select pg_advisory_unlock(" + key + ")"));
    return "pg_advisory_lock";
  }
}
