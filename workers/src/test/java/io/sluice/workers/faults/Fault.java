package io.sluice.workers.faults;

import java.util.Set;
import java.util.SplittableRandom;

/** What is done to a run. */
enum Fault {
  CUT_STATEMENT(12),
  CUT_BEFORE_COMMIT(16),
  CUT_AFTER_COMMIT(18),
  /** The job loses its connections, and does and says nothing more. */
  STOP_DEAD(22),
  /** The job's outcome never reaches the engine. */
  LOSE_ANSWER(8),
  /** The job is delivered again while its worker goes on with it. */
  DELIVER_TWICE(20),
  /** The job stands still, with its locks, until a second delivery has finished it. */
  STALL(4),
  KILL_WORKER(15),
  KILL_ENGINE(10),
  KILL_DATABASE(35),
  FILL_DISK(45);

  private static final int WHOLE = 100;

  /** Of the simulated faults; for a real one, of the runs. In percent. */
  private final int share;

  Fault(int share) {
    this.share = share;
  }

  /** Whether it is done to a process or a disk, and not simulated within the worker. */
  boolean isReal() {
    return compareTo(KILL_WORKER) >= 0;
  }

  static Fault simulated(SplittableRandom random) {
    int left = random.nextInt(WHOLE);
    for (Fault fault : values()) {
      left -= fault.share;
      if (left < 0) {
        return fault;
      }
    }
    throw new AssertionError("The shares do not add up");
  }

  boolean isDrawn(SplittableRandom random) {
    return random.nextInt(WHOLE) < share;
  }

  Set<Moment> moments(Target target) {
    return switch (this) {
      case CUT_STATEMENT -> Set.of(Moment.STATEMENT);
      case CUT_BEFORE_COMMIT -> Set.of(Moment.BEFORE_COMMIT);
      case CUT_AFTER_COMMIT -> Set.of(Moment.AFTER_COMMIT);
      case LOSE_ANSWER -> Set.of(Moment.ANSWER);
      // Within a transaction, no second delivery gets past the only writer of a file.
      case STALL ->
          target.isServer() ? Set.of(Moment.values()) : Set.of(Moment.BEGIN, Moment.ANSWER);
      default -> Set.of(Moment.values());
    };
  }
}
