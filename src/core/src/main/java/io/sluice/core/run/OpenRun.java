package io.sluice.core.run;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run that has not ended, or has not been tidied up, and its place in the engine.
 *
 * @param engineId the engine in which its keys have a meaning
 * @param instanceKey null until a process instance has begun it
 * @param incidentJobKey the job, or the incident in its model, that suspended it last
 * @param heartbeat when a process last said that it would take the run's jobs, by that process's
 *     clock
 */
public record OpenRun(
    RunSummary run,
    String engineId,
    @Nullable Long instanceKey,
    @Nullable Long incidentJobKey,
    Instant heartbeat) {

  public String id() {
    return run.id();
  }

  /** Oldest first. */
  public static List<OpenRun> all(Session session) {
    return select(session, "order by r.started_at");
  }

  public static Optional<OpenRun> find(Session session, String runId) {
    return select(session, "where o.run_id = ?", runId).stream().findFirst();
  }

  /** The runs that a run's drawn model has started, and waits for. */
  public static List<OpenRun> calledBy(Session session, String runId) {
    return select(session, "where o.caller_run_id = ? order by r.started_at", runId);
  }

  /** Says that a live process would take these runs' jobs. */
  public static void beat(Database database, List<String> runIds) {
    String sql =
        "update %s set heartbeat_at = ? where run_id = ?".formatted(database.work("open_runs"));
    // In one order, so that two processes cannot deadlock.
    database.write(
        session ->
            runIds.stream().sorted().forEach(id -> session.execute(sql, Timestamps.now(), id)));
  }

  /** Notes that the run's incidents up to this key have been dealt with. */
  public void passIncidents(Database database, long key) {
    database.write(
        session ->
            session.execute(
                "update %s set incident_job_key = ? where run_id = ? and (incident_job_key is null or incident_job_key < ?)"
                    .formatted(database.work("open_runs")),
                key,
                id(),
                key));
  }

  private static List<OpenRun> select(Session session, String rest, Object... arguments) {
    Database database = session.database();
    return session.list(
        """
        select o.*, r.mapping, r.mode, r.status, r.message, r.started_at, r.ended_at
        from %s o join %s r on r.run_id = o.run_id %s"""
            .formatted(database.work("open_runs"), database.work("run_log"), rest),
        row ->
            new OpenRun(
                RunSummary.of(database, row),
                row.getString("engine_id"),
                key(row, "instance_key"),
                key(row, "incident_job_key"),
                Objects.requireNonNull(Timestamps.read(row, "heartbeat_at"))),
        arguments);
  }

  private static @Nullable Long key(ResultSet row, String column) throws SQLException {
    long key = row.getLong(column);
    return row.wasNull() ? null : key;
  }
}
