package io.sluice.workers.gateway;

import java.time.Duration;
import java.time.Instant;

/** The pauses between the tries of one call, each longer than the last, up to a time in all. */
public final class Patience {
  private static final Duration STEP = Duration.ofMillis(50);

  private final Instant deadline;
  private int pauses;

  public Patience(Duration limit) {
    deadline = Instant.now().plus(limit);
  }

  /** Waits for the next try, or returns false if time is up. */
  public boolean awaitNextTry() {
    if (Instant.now().isAfter(deadline)) {
      return false;
    }
    Pause.of(STEP.multipliedBy(++pauses));
    return true;
  }
}
