package io.sluice.core.ledger;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run's row in {@code run_log}. Only {@link #reopen} changes how a run that has ended stands.
 */
public record RunLog(Session session, String runId) {

  public <T> Optional<T> read(Session.RowMapper<T> mapper) {
    return new Runs(session).withId(runId, mapper);
  }

  public Optional<String> mapping() {
    return read(row -> row.getString("mapping"));
  }

  public Optional<RunRequest> request() {
    return read(row -> Json.read(row.getString("request"), RunRequest.class));
  }

  public Optional<LocalDateTime> startedAt() {
    return read(row -> row.getObject("started_at", LocalDateTime.class));
  }

  /** A user's name, or what else started it. Work schema version 1 did not record that. */
  public Optional<String> startedBy() {
    return read(row -> Optional.ofNullable(row.getString("started_by"))).flatMap(name -> name);
  }

  public void noteStarter(String starter) {
    update("started_by = ?", starter);
  }

  /** Whether its mapping has started to load its sources again. */
  public boolean isFollowedByLoad() {
    return session.exists(
        "%1$s me join %1$s later on later.mapping = me.mapping and later.started_at > me.started_at where me.run_id = ? and later.mode = 'run'"
            .formatted(table()),
        runId);
  }

  public void requestStop(boolean requested) {
    update("stop_requested = " + requested);
  }

  /** Whether it is at work, and nobody has asked it to stop. */
  public boolean isMeantToGoOn() {
    return session.exists(
        table() + " where run_id = ? and status = 'running' and not stop_requested", runId);
  }

  public boolean isAskedToStop() {
    return session.exists(table() + " where run_id = ? and stop_requested", runId);
  }

  /** Returns false if the run has ended. */
  public boolean suspend(String reason) {
    return update("status = 'suspended', message = ?", reason);
  }

  public void goOn() {
    update("status = 'running', stop_requested = false, message = null");
  }

  /** Returns false if it had ended already. */
  public boolean end(Status status, @Nullable String message) {
    boolean ended =
        update(
            "status = ?, message = ?, ended_at = ?",
            status.label(),
            message,
            session.database().now());
    if (ended) {
      RunEvent.announce(session, runId, status);
    }
    return ended;
  }

  /** Makes a run that has ended a suspended one. */
  public void reopen(String reason) {
    session.execute(
        "update %s set status = 'suspended', message = ?, ended_at = null, stop_requested = false where run_id = ?"
            .formatted(table()),
        reason,
        runId);
    RunEvent.announce(session, runId, Status.RUNNING);
  }

  public void replaceMapping(String text) {
    session.execute(
        "update %s set mapping_text = ? where run_id = ?".formatted(table()), text, runId);
  }

  private boolean update(String assignments, @Nullable Object... arguments) {
    @Nullable Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = runId;
    return session.execute(
            "update %s set %s where run_id = ? and %s"
                .formatted(table(), assignments, Runs.IS_ALIVE),
            all)
        == 1;
  }

  private String table() {
    return session.database().work("run_log");
  }
}
