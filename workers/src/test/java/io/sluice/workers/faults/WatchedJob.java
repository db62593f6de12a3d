package io.sluice.workers.faults;

import io.sluice.core.SluiceException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One delivery of a job, as the thread that works on it passes its moments. */
final class WatchedJob {
  private static final ThreadLocal<@Nullable WatchedJob> CURRENT = new ThreadLocal<>();

  private final Tripwire tripwire;
  private final long key;
  private final int place;
  private final Map<Moment, Integer> passed = new EnumMap<>(Moment.class);
  private boolean dead;
  private volatile boolean atWork = true;
  private volatile boolean finished;

  /** The calling thread works on it from now on. */
  WatchedJob(Tripwire tripwire, long key, int place) {
    this.tripwire = tripwire;
    this.key = key;
    this.place = place;
    CURRENT.set(this);
  }

  static Optional<WatchedJob> current() {
    return Optional.ofNullable(CURRENT.get());
  }

  long key() {
    return key;
  }

  boolean isAtWork() {
    return atWork;
  }

  /** Whether it has told the engine the job's outcome. */
  boolean hasFinished() {
    return finished;
  }

  /** No connection serves it any more, and the engine hears nothing from it. */
  void die() {
    dead = true;
  }

  void pass(Moment moment, @Nullable TappedConnection connection) {
    if (!dead) {
      tripwire.reach(
          new Point(place, moment, passed.merge(moment, 1, Integer::sum)), this, connection);
    }
    if (dead && connection != null) {
      connection.cut();
    }
  }

  /** Throws if the answer is not to be sent. */
  void answer(boolean withOutcome) {
    if (withOutcome) {
      pass(Moment.ANSWER, null);
    }
    atWork = false;
    if (dead) {
      CURRENT.remove();
      throw SluiceException.invalid("The answer to job %d is lost".formatted(key));
    }
  }

  void answered(boolean withOutcome) {
    finished = withOutcome;
    atWork = false;
    CURRENT.remove();
  }
}
