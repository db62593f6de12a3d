package io.sluice.core.ledger;

import io.sluice.core.database.Session;
import io.sluice.core.sql.Sql;

/** A run's place in an engine: its row in {@code open_runs}, which stays until it is tidied up. */
public record RunPlace(Session session, String runId) {

  /** Lists the run, with no process instance. */
  public void open(String engineId) {
    session.execute(
        "insert into %s (run_id, engine_id, heartbeat_at) values (?, ?, ?)".formatted(table()),
        runId,
        engineId,
        session.database().now());
  }

  /** Gives the run to a process instance, unless another has it. Returns whether this one has. */
  public boolean adopt(long instanceKey) {
    return set(
        "instance_key", instanceKey, "instance_key is null or instance_key = " + instanceKey);
  }

  /** Notes the run whose model waits for this one. */
  public void calledBy(String callerRunId) {
    set("caller_run_id", callerRunId, Sql.TRUE);
  }

  public void moveTo(String engineId) {
    set("engine_id", engineId, Sql.TRUE);
  }

  /** Says that a live process would take the run's jobs. */
  public void beat() {
    set("heartbeat_at", session.database().now(), Sql.TRUE);
  }

  public void suspendedBy(long jobKey) {
    set("incident_job_key", jobKey, Sql.TRUE);
  }

  /** Notes that the run's incidents up to this key have been dealt with. */
  public void passIncidents(long key) {
    set("incident_job_key", key, "incident_job_key is null or incident_job_key < " + key);
  }

  public void close() {
    session.execute("delete from %s where run_id = ?".formatted(table()), runId);
  }

  private boolean set(String column, Object value, String condition) {
    return session.execute(
            "update %s set %s = ? where run_id = ? and (%s)".formatted(table(), column, condition),
            value,
            runId)
        == 1;
  }

  private String table() {
    return session.database().work("open_runs");
  }
}
