package io.sluice.core.ledger;

import io.sluice.core.Json;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;

/**
 * What a run keeps from its start: the mapping's text as it then was, and the request.
 *
 * @param ownRowsOnly whether a replay takes only the open rows that this same run has left
 */
public record RunDefinition(
    String runId, String mapping, String mappingText, RunRequest request, boolean ownRowsOnly) {

  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);

  /** The id for a run that starts at a time. */
  public static String newId(LocalDateTime start) {
    return ID_TIME.format(start) + "-" + UUID.randomUUID().toString().substring(0, 8);
  }

  public RunDefinition(String runId, String mapping, String mappingText, RunRequest request) {
    this(runId, mapping, mappingText, request, false);
  }

  /** The run as a step sees it that has loaded its source, and now replays what it rejected. */
  public RunDefinition replayingItsOwnRows() {
    return new RunDefinition(
        runId,
        mapping,
        mappingText,
        new RunRequest(RunRequest.Mode.REPLAY, request.parameters(), null, false, null),
        true);
  }

  public static RunDefinition read(Session session, String runId) {
    return session
        .first(
            "select mapping, mapping_text, request from %s where run_id = ?"
                .formatted(session.database().work("run_log")),
            row ->
                new RunDefinition(
                    runId,
                    row.getString(1),
                    row.getString(2),
                    Json.read(row.getString(3), RunRequest.class)),
            runId)
        .orElseThrow(
            () ->
                new JobDeclinedException(
                    JobDeclinedException.Cause.RUN_ENDED, "There is no run " + runId));
  }

  /** Records the run as running. */
  public void insert(Session session) {
    insert(session, session.database().now());
  }

  public void insert(Session session, LocalDateTime startedAt) {
    session.execute(
        """
        insert into %s (run_id, mapping, mode, status, mapping_text, request, stop_requested, started_at)
        values (?, ?, ?, 'running', ?, ?, false, ?)"""
            .formatted(session.database().work("run_log")),
        runId,
        mapping,
        request.mode().label(),
        mappingText,
        Json.write(request),
        startedAt);
    RunEvent.announce(session, runId, Status.RUNNING);
  }

  public Parameters parameters() {
    return Parameters.of(runId, request.parameters());
  }
}
