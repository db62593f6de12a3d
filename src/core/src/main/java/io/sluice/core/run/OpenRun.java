package io.sluice.core.run;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.Runs;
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
    return select(session, Runs.Filter.ALL);
  }

  public static Optional<OpenRun> find(Session session, String runId) {
    return select(session, Runs.Filter.withId(runId)).stream().findFirst();
  }

  /** The runs that a run's drawn model has started, and waits for. */
  public static List<OpenRun> calledBy(Session session, String runId) {
    return select(session, Runs.Filter.calledBy(runId));
  }

  /** Says that a live process would take these runs' jobs. */
  public static void beat(Database database, List<String> runIds) {

    // In one order, so that two processes cannot deadlock.
    database.write(
        session -> runIds.stream().sorted().forEach(id -> new RunPlace(session, id).beat()));
  }

  /** Notes that the run's incidents up to this key have been dealt with. */
  public void passIncidents(Database database, long key) {
    database.write(session -> new RunPlace(session, id()).passIncidents(key));
  }

  private static List<OpenRun> select(Session session, Runs.Filter filter) {
    Database database = session.database();
    return new Runs(session)
        .open(
            filter,
            row ->
                new OpenRun(
                    RunSummary.of(database, row),
                    row.getString("engine_id"),
                    key(row, "instance_key"),
                    key(row, "incident_job_key"),
                    Objects.requireNonNull(Timestamps.read(row, "heartbeat_at"))));
  }

  private static @Nullable Long key(ResultSet row, String column) throws SQLException {
    long key = row.getLong(column);
    return row.wasNull() ? null : key;
  }
}
