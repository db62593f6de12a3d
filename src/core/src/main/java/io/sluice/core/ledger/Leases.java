package io.sluice.core.ledger;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import java.util.Optional;

/**
 * Makes runs take turns. A step holds its target and its error stack from staging until its staging
 * is dropped; the lease of a run that has ended is free.
 */
public final class Leases {
  private Leases() {}

  public static String ofTarget(TableName target) {
    return "table " + target;
  }

  public static String ofErrorStack(String mapping, String step) {
    return "error stack " + mapping + " " + step;
  }

  /** Takes a lease for one execution of a step, or declines the job while another has it. */
  public static void take(Session session, String resource, String runId, long execution) {
    lock(session, resource);
    String leases = session.database().work("leases");
    if (session.exists(
        leases + " where resource = ? and run_id = ? and execution_key = ?",
        resource,
        runId,
        execution)) {
      return;
    }
    Optional<String> holder = holder(session, resource);
    if (holder.isPresent()) {
      throw new JobDeclinedException(
          JobDeclinedException.Cause.TARGET_BUSY,
          "Waiting for run %s, which has the %s".formatted(holder.get(), resource),
          holder.get());
    }
    session.execute("delete from %s where resource = ?".formatted(leases), resource);
    session.execute(
        "insert into %s (resource, run_id, execution_key) values (?, ?, ?)".formatted(leases),
        resource,
        runId,
        execution);
  }

  /**
   * Keeps every run from taking the lease until this transaction ends.
   *
   * @return the run that has it already, in which case the caller must leave the resource alone
   */
  public static Optional<String> keepFree(Session session, String resource) {
    lock(session, resource);
    return holder(session, resource);
  }

  public static boolean isHeldBy(Session session, String resource, String runId) {
    return session.exists(
        session.database().work("leases") + " where resource = ? and run_id = ?", resource, runId);
  }

  public static void release(Session session, String runId, long execution) {
    session.execute(
        "delete from %s where run_id = ? and execution_key = ?"
            .formatted(session.database().work("leases")),
        runId,
        execution);
  }

  /** Makes runs and edits that want the resource wait until this transaction ends. */
  public static void lock(Session session, String resource) {
    session.dialect().locks().lock(session, "lease " + resource);
  }

  // An aborted run may still be inside its last transaction, until its jobs have been fenced off.
  private static Optional<String> holder(Session session, String resource) {
    Database database = session.database();
    return session.first(
        """
        select l.run_id from %s l join %s r on r.run_id = l.run_id
        where l.resource = ? and (r.status in ('running', 'suspended')
          or exists (select 1 from %s j where j.run_id = r.run_id and j.under_way))"""
            .formatted(database.work("leases"), database.work("run_log"), database.work("job_log")),
        row -> row.getString(1),
        resource);
  }
}
