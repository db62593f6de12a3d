package io.sluice.core.ledger;

import java.time.Instant;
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

  public boolean hasEnded() {
    return state == State.DONE || state == State.FAILED;
  }
}
