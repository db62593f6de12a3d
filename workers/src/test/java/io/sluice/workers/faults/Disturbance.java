package io.sluice.workers.faults;

import io.sluice.workers.gateway.Gateway;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the faults to a run, each on the thread of the job that it strikes. */
final class Disturbance {
  private static final Logger log = LoggerFactory.getLogger(Disturbance.class);
  private static final Duration SECOND_DELIVERY = Duration.ofSeconds(3);
  private static final Duration LONGEST_STALL = Duration.ofSeconds(8);
  private static final Duration FULL_FOR = Duration.ofSeconds(2);

  private final Tripwire tripwire;
  private final Line line;
  private final Gateway gateway;
  private volatile @Nullable Instant fullSince;
  private volatile long refusalsBefore;

  Disturbance(Tripwire tripwire, Line line, Gateway gateway) {
    this.tripwire = tripwire;
    this.line = line;
    this.gateway = gateway;
  }

  void strike(Fault fault, WatchedJob job, @Nullable TappedConnection connection) {
    log.info("{} strikes job {}", fault, job.key());
    switch (fault) {
      case CUT_STATEMENT, CUT_BEFORE_COMMIT, CUT_AFTER_COMMIT -> {
        Objects.requireNonNull(connection).cut();
        line.struck(fault);
      }
      case STOP_DEAD, LOSE_ANSWER -> {
        job.die();
        line.struck(fault);
        // Only to save waiting for the timeout.
        expire(job.key());
      }
      case DELIVER_TWICE, STALL -> handOn(job, fault == Fault.STALL).ifPresent(line::struck);
      case KILL_WORKER, KILL_ENGINE, KILL_DATABASE -> line.ask(fault, tripwire.rest());
      case FILL_DISK -> {
        refusalsBefore = TappedConnection.refusalsForRoom();
        line.ask(fault, tripwire.rest());
        fullSince = Instant.now();
      }
    }
  }

  /** A full disk counts as a fault only if the database has refused a job for want of room. */
  void freeDisk(boolean atOnce) {
    Instant since = fullSince;
    if (since != null && (atOnce || since.plus(FULL_FOR).isBefore(Instant.now()))) {
      fullSince = null;
      line.ask(null, tripwire.rest());
      if (TappedConnection.refusalsForRoom() > refusalsBefore) {
        line.struck(Fault.FILL_DISK);
      }
    }
  }

  /** Lets a job's timeout end now, and returns whether a worker had the job. */
  boolean expire(long key) {
    return Wait.get(
            "the engine answers", () -> Optional.of(gateway.setTimeout(key, Duration.ofMillis(1))))
        == Gateway.Verdict.ACCEPTED;
  }

  /** Returns the fault that came of it. */
  private Optional<Fault> handOn(WatchedJob job, boolean stalls) {
    int before = tripwire.successorsOf(job).size();
    if (tripwire.readsQueue(job)
        || !expire(job.key())
        || !Wait.atMost(SECOND_DELIVERY, () -> tripwire.successorsOf(job).size() > before)) {
      return Optional.empty();
    }
    return Optional.of(
        stalls && Wait.atMost(LONGEST_STALL, () -> tripwire.isFinished(job.key()))
            ? Fault.STALL
            : Fault.DELIVER_TWICE);
  }
}
