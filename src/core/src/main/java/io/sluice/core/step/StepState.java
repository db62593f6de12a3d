package io.sluice.core.step;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.plan.LoadPlan;
import java.util.Optional;

/** What the phases of one execution hand on to each other. It commits with their work. */
public record StepState(String runId, long execution) {

  /**
   * The version of the parts' JSON. Reading ignores unknown fields, and a record gives defaults to
   * those that an earlier version lacks. Raise it when an earlier Sluice would misread a part.
   */
  public static final int VERSION = 2;

  /** One thing that is handed on. Its name is part of the stored format. */
  public record Part<T>(String name, Class<T> type) {}

  public static final Part<LoadPlan> PLAN = new Part<>("plan", LoadPlan.class);

  public <T> Optional<T> find(Session session, Part<T> part) {
    return session.first(
        "select state, state_version from %s where run_id = ? and execution_key = ? and part = ?"
            .formatted(table(session)),
        row -> read(row.getString(1), row.getInt(2), part),
        runId,
        execution,
        part.name());
  }

  private <T> T read(String json, int version, Part<T> part) {
    if (version > VERSION) {
      throw new SluiceException(
          SluiceException.Kind.NEEDS_ATTENTION,
          "A newer Sluice has worked on run %s. Upgrade this one, and resume the run"
              .formatted(runId),
          null);
    }
    return Json.read(json, part.type());
  }

  /** A part that an earlier phase has left. */
  public <T> T get(Session session, Part<T> part) {
    return find(session, part)
        .orElseThrow(
            () ->
                SluiceException.failed(
                    "The model runs this phase too early: the step has no "
                        + part.name()
                        + " yet"));
  }

  public <T> void put(Session session, Part<T> part, T value) {
    String json = Json.write(value);
    long found =
        session.execute(
            "update %s set state = ?, state_version = %d where run_id = ? and execution_key = ? and part = ?"
                .formatted(table(session), VERSION),
            json,
            runId,
            execution,
            part.name());
    if (found == 0) {
      session.execute(
          "insert into %s (run_id, execution_key, part, state, state_version) values (?, ?, ?, ?, %d)"
              .formatted(table(session), VERSION),
          runId,
          execution,
          part.name(),
          json);
    }
  }

  public void remove(Session session, Part<?> part) {
    session.execute(
        "delete from %s where run_id = ? and execution_key = ? and part = ?"
            .formatted(table(session)),
        runId,
        execution,
        part.name());
  }

  /** Whether any step that the run is working on has this part. */
  public static boolean exists(Session session, String runId, Part<?> part) {
    return session.exists(table(session) + " where run_id = ? and part = ?", runId, part.name());
  }

  public boolean isEmpty(Session session) {
    return !session.exists(
        table(session) + " where run_id = ? and execution_key = ?", runId, execution);
  }

  /** Gives another execution these parts in place of its own. */
  public void copyTo(Session session, StepState other) {
    other.clear(session);
    session.execute(
        """
        insert into %1$s (run_id, execution_key, part, state, state_version)
        select ?, ?, part, state, state_version from %1$s where run_id = ? and execution_key = ?"""
            .formatted(table(session)),
        other.runId,
        other.execution,
        runId,
        execution);
  }

  public void clear(Session session) {
    session.execute(
        "delete from %s where run_id = ? and execution_key = ?".formatted(table(session)),
        runId,
        execution);
  }

  private static String table(Session session) {
    return session.database().work("step_state");
  }
}
