package io.sluice.core.run;

import io.sluice.api.PublicApi;
import io.sluice.core.ledger.Timestamps;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One task that a run has visited.
 *
 * @param key the engine's key of the job
 * @param step the step's name; empty for {@code pre}, {@code end} and the like; a {@code post}'s
 *     number, from 1
 * @param phase a load's phase, or {@code sql}, {@code pre}, {@code post}, {@code suspend} or {@code
 *     end}
 * @param attempts how often a worker took it, which includes each time that it waited for its turn
 */
@PublicApi
public record JobRecord(
    long key,
    String step,
    String phase,
    State state,
    int attempts,
    Instant startedAt,
    @Nullable Instant endedAt) {

  /** How a job stands. */
  public enum State {
    /** A worker has it, or died with it. */
    WORKING,
    /** It was handed back: it waits for a lease, a retry or {@code resume}. */
    WAITING,
    DONE,
    FAILED
  }

  static JobRecord read(ResultSet row) throws SQLException {
    return new JobRecord(
        row.getLong("job_key"),
        row.getString("step_name"),
        row.getString("phase"),
        state(row),
        row.getInt("attempt"),
        Objects.requireNonNull(Timestamps.read(row, "started_at")),
        Timestamps.read(row, "ended_at"));
  }

  private static State state(ResultSet row) throws SQLException {
    if (row.getBoolean("done")) {
      return State.DONE;
    }
    if (row.getBoolean("failed")) {
      return State.FAILED;
    }
    return row.getBoolean("under_way") ? State.WORKING : State.WAITING;
  }

  public boolean hasEnded() {
    return state == State.DONE || state == State.FAILED;
  }
}
