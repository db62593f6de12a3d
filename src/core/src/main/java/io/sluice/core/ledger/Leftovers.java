package io.sluice.core.ledger;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import java.time.Duration;
import java.util.List;

/** Removes what a run needs only while it is alive. */
public final class Leftovers {
  private Leftovers() {}

  /**
   * Ends the transactions of a run that is recorded as ended or aborted, frees its leases, and
   * drops its scratch tables. It can be repeated, and leaves a run alone that was resumed
   * meanwhile.
   */
  public static void remove(Database database, String runId) {
    String jobs = database.work("job_log");
    database.write(
        session -> {
          if (isAlive(session, runId)) {
            return;
          }
          List<Job> underWay =
              session.list(
                  "select step_name, phase, job_key from %s where run_id = ? and under_way"
                      .formatted(jobs),
                  row -> new Job(runId, row.getString(1), row.getString(2), row.getLong(3)),
                  runId);
          underWay.forEach(
              job -> session.dialect().locks().seize(session, job.lockName(), Duration.ZERO));
          Scratch.ofRun(runId).dropAll(session);
          session.execute(
              "update %s set under_way = false where run_id = ? and under_way".formatted(jobs),
              runId);
          deleteState(session, runId);
        });
  }

  /** Whether the run has not ended. A run that has stays so until this transaction ends. */
  public static boolean isAlive(Session session, String runId) {
    session.dialect().locks().lock(session, "tidy " + runId);
    return session.exists(
        session.database().work("run_log")
            + " where run_id = ? and status in ('running', 'suspended')",
        runId);
  }

  static void deleteState(Session session, String runId) {
    for (String table : List.of("leases", "step_state", "flow_nodes", "reviews")) {
      session.execute(
          "delete from %s where run_id = ?".formatted(session.database().work(table)), runId);
    }
  }
}
