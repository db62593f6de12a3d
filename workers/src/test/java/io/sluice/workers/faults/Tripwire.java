package io.sluice.workers.faults;

import io.sluice.bpmn.JobTypes;
import io.sluice.workers.gateway.Gateway;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Follows the jobs of one run, and sets each fault off when a job reaches its point. */
final class Tripwire {
  private static final Duration LONGEST_DELIVERY = Duration.ofMinutes(1);

  private final Order order;
  private final Disturbance disturbance;
  private final List<Strike> waiting;
  private final List<Long> jobs;
  private final List<WatchedJob> deliveries = new ArrayList<>();
  private final List<Point> points = new ArrayList<>();
  private final Set<Long> queueReaders = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();

  Tripwire(Order order, Line line, Gateway gateway) {
    this.order = order;
    this.disturbance = new Disturbance(this, line, gateway);
    this.waiting = new ArrayList<>(order.strikes());
    this.jobs = new ArrayList<>(order.jobs());
  }

  Disturbance disturbance() {
    return disturbance;
  }

  /** Jobs wait for this, so that no fault makes the start itself fail. */
  void letJobsBegin() {
    started.complete(true);
  }

  /** A late delivery of an ended run's job must not strike at the next run's start. */
  synchronized void disarm() {
    waiting.clear();
  }

  void taken(String type, long key) {
    started.join();
    if (order.scenario().source() == Scenario.Source.QUEUE && type.equals(JobTypes.STAGE)) {
      queueReaders.add(key);
      Wait.atMost(LONGEST_DELIVERY, () -> !isAtWork(key));
    }
    synchronized (this) {
      if (!jobs.contains(key)) {
        jobs.add(key);
      }
      deliveries.add(new WatchedJob(this, key, jobs.indexOf(key)));
    }
  }

  void reach(Point point, WatchedJob job, @Nullable TappedConnection connection) {
    due(point, job).ifPresent(strike -> disturbance.strike(strike.fault(), job, connection));
  }

  /**
   * A broker keeps the messages that one delivery has taken from any other, which would leave them
   * for the next run. So deliveries of such a job take turns.
   */
  boolean readsQueue(WatchedJob job) {
    return queueReaders.contains(job.key());
  }

  private synchronized boolean isAtWork(long key) {
    return deliveries.stream().anyMatch(job -> job.key() == key && job.isAtWork());
  }

  /** The deliveries of the same job that came after this one. */
  synchronized List<WatchedJob> successorsOf(WatchedJob job) {
    return deliveries.stream()
        .skip(deliveries.indexOf(job) + 1L)
        .filter(other -> other.key() == job.key())
        .toList();
  }

  synchronized boolean isFinished(long key) {
    return deliveries.stream().anyMatch(job -> job.key() == key && job.hasFinished());
  }

  /** The points that were passed, or none if a job was delivered more than once. */
  synchronized List<Point> points() {
    return deliveries.size() == jobs.size() ? List.copyOf(points) : List.of();
  }

  synchronized Order rest() {
    return new Order(
        order.scenario(), order.day(), order.transport(), List.copyOf(waiting), List.copyOf(jobs));
  }

  /** A straggler is spared once the engine has the job's outcome, since the run may be over. */
  private synchronized Optional<Strike> due(Point point, WatchedJob job) {
    points.add(point);
    Optional<Strike> due =
        waiting.stream()
            .filter(strike -> strike.isDue(point) && !isFinished(job.key()))
            .findFirst();
    due.ifPresent(waiting::remove);
    return due;
  }
}
