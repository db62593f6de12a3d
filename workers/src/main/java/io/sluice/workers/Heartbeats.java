package io.sluice.workers;

import io.sluice.core.database.Database;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.OpenRun;
import io.sluice.workers.gateway.Pause;
import java.time.Duration;
import java.time.Instant;

/** Tells whether any process attends a run. */
public record Heartbeats(ConnectedEngine engine, AttendedRuns attended) {
  /** How often a process renews the heartbeat of the runs that it attends. */
  public static final Duration BEAT = Duration.ofSeconds(1);

  private static final Duration SILENCE = BEAT.multipliedBy(5);

  /** A heartbeat this old is not waited for, however far the machines' clocks are apart. */
  private static final Duration LONG_DEAD = Duration.ofMinutes(10);

  /**
   * Whether the run goes on by itself. For a run of another process it waits a few seconds, if it
   * must, for the next heartbeat.
   */
  public boolean isUnderWay(Database database, OpenRun run) {
    if (run.run().status() != Status.RUNNING) {
      return false;
    }
    if (attended.attends(run)) {
      return true;
    }
    if ((engine.embedded() && engine.has(run))
        || run.heartbeat().plus(LONG_DEAD).isBefore(Instant.now())) {
      return false;
    }
    Instant deadline = Instant.now().plus(SILENCE);
    while (Instant.now().isBefore(deadline)) {
      Pause.of(BEAT.dividedBy(10));
      if (database
          .read(session -> OpenRun.find(session, run.id()))
          .map(now -> !now.heartbeat().equals(run.heartbeat()))
          .orElse(true)) {
        return true;
      }
    }
    return false;
  }
}
