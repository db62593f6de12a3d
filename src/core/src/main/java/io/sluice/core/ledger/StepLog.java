package io.sluice.core.ledger;

import io.sluice.core.database.Session;
import io.sluice.core.mapping.Step;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One step's row in the audit trail. A step that runs again replaces it. */
public record StepLog(String runId, String mapping, String step) {

  /** Records the step as running, with no counts. */
  public void start(Session session) {
    forgetNotes(session);
    startKeepingNotes(session);
  }

  /**
   * The same, but a step that was interrupted keeps its notes. Some tell of what is committed and
   * not done again, such as a table that was made.
   */
  public void startAgain(Session session) {
    if (read(session).filter(last -> last.status() == Status.RUNNING).isEmpty()) {
      forgetNotes(session);
    }
    startKeepingNotes(session);
  }

  /** Those about a resume stay. */
  public void forgetNotes(Session session) {
    new StepNotes(session, runId).clear(step);
  }

  private void startKeepingNotes(Session session) {
    session.execute(
        "delete from %s where run_id = ? and step_name = ?"
            .formatted(session.database().work("error_counts")),
        runId,
        step);
    record(session, Status.RUNNING, null, session.database().now());
    progress(session, Counts.NONE);
  }

  /** Records something to be shown with the run. It is safe to do again. */
  public void note(Session session, Note note) {
    new StepNotes(session, runId).put(step, note);
  }

  /** Those of a run's steps that have no row yet. */
  public static List<StepLog> unrecorded(
      Session session, String runId, String mapping, List<Step> steps) {
    if (steps.isEmpty()) {
      return List.of();
    }
    List<String> recorded =
        session.list(
            "select step_name from %s where run_id = ?".formatted(table(session)),
            row -> row.getString(1),
            runId);
    return steps.stream()
        .filter(step -> !recorded.contains(step.name()))
        .map(step -> new StepLog(runId, mapping, step.name()))
        .toList();
  }

  /** Records the step as skipped, unless a parallel branch has recorded it meanwhile. */
  public void skip(Session session) {
    lock(session);
    if (read(session).isEmpty()) {
      record(session, Status.SKIPPED, null, session.database().now());
    }
  }

  /** Records the counts so far. */
  public void progress(Session session, Counts counts) {
    end(session, Status.RUNNING, null, counts);
  }

  /** Records how the step ended. */
  public void end(Session session, Status status, @Nullable String message, Counts counts) {
    String numbers =
        Arrays.stream(Count.values())
            .map(count -> count.column() + " = " + counts.of(count))
            .collect(Collectors.joining(", "));
    // Only before the first commit do the counts have every row that came in.
    boolean justStaged = counts.rowsIn() > 0 && counts.rowsOut() == 0;
    session.execute(
        "update %s set status = ?, message = ?, ended_at = ?, %s where run_id = ? and step_name = ?"
            .formatted(
                table(session),
                justStaged ? numbers + ", rows_staged = " + counts.rowsIn() : numbers),
        status.label(),
        message,
        status.hasEnded() ? session.database().now() : null,
        runId,
        step);
  }

  /** Records the whole of a step that has no counts, in as few statements as can be. */
  public void record(
      Session session, Status status, @Nullable String message, LocalDateTime startedAt) {
    @Nullable Object[] values = {
      status.label(),
      message,
      startedAt,
      status.hasEnded() ? session.database().now() : null,
      mapping,
      runId,
      step
    };
    String update =
        "update %s set status = ?, message = ?, started_at = ?, ended_at = ? where mapping = ? and run_id = ? and step_name = ?";
    lock(session);
    if (session.execute(update.formatted(table(session)), values) == 0) {
      session.execute(
          "insert into %s (status, message, started_at, ended_at, mapping, run_id, step_name) values (?, ?, ?, ?, ?, ?, ?)"
              .formatted(table(session)),
          values);
    }
  }

  public Optional<StepResult> read(Session session) {
    return session.first(
        "select * from %s where run_id = ? and step_name = ?".formatted(table(session)),
        StepLog::result,
        runId,
        step);
  }

  /** The steps that a run has recorded. */
  public static List<StepResult> all(Session session, String runId) {
    return session.list(
        "select * from %s where run_id = ?".formatted(table(session)), StepLog::result, runId);
  }

  /** How many rows each of a run's steps has last staged. */
  public static Map<String, Long> staged(Session session, String runId) {
    Map<String, Long> rows = new HashMap<>();
    session.forEach(
        "select step_name, rows_staged from %s where run_id = ?".formatted(table(session)),
        row -> rows.put(row.getString(1), row.getLong(2)),
        runId);
    return rows;
  }

  /** Ends in error those of a run's steps that are still running. */
  public static void failRunning(Session session, String runId, String message) {
    session.execute(
        "update %s set status = 'error', message = ?, ended_at = ? where run_id = ? and status = 'running'"
            .formatted(table(session)),
        message,
        session.database().now(),
        runId);
  }

  /** Adds to the rows that a check has rejected. */
  public void countRejected(Session session, String kind, String check, long rows) {
    session.execute(
        "insert into %s (run_id, mapping, step_name, kind, check_name, row_count) values (?, ?, ?, ?, ?, ?)"
            .formatted(session.database().work("error_counts")),
        runId,
        mapping,
        step,
        kind,
        check,
        rows);
  }

  /** Takes from them the rows that have loaded after all. */
  public void uncountRejected(Session session, String kind, String check, long rows) {
    String those =
        "%s where run_id = ? and step_name = ? and kind = ? and check_name = ?"
            .formatted(session.database().work("error_counts"));
    long left =
        session.number("select sum(row_count) from " + those, runId, step, kind, check) - rows;
    session.execute("delete from " + those, runId, step, kind, check);
    if (left > 0) {
      countRejected(session, kind, check, left);
    }
  }

  /** Reads a row of {@code step_log} or {@code step_runs}. */
  public static StepResult result(ResultSet row) throws SQLException {
    Map<Count, Long> counts = new EnumMap<>(Count.class);
    for (Count count : Count.values()) {
      counts.put(count, row.getLong(count.column()));
    }
    return new StepResult(
        row.getString("step_name"),
        Status.of(row.getString("status")),
        row.getString("message"),
        new Counts(counts));
  }

  private void lock(Session session) {
    session.dialect().locks().lock(session, "step log " + runId + " " + step);
  }

  private static String table(Session session) {
    return session.database().work("step_log");
  }
}
