package io.sluice.workers;

import io.camunda.client.api.CamundaFuture;
import io.camunda.client.api.response.ActivateJobsResponse;
import io.camunda.client.api.response.ActivatedJob;
import io.sluice.workers.gateway.Gateway;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;

/**
 * Asks the engine for jobs. A gRPC poll can be cancelled. A REST gateway does not notice that its
 * client has gone, and the poll goes on taking jobs, which then wait for their timeout. So polls
 * over REST are short, and a process that ends sees them out.
 */
final class Polls {
  private static final String WORKER = "sluice-" + ProcessHandle.current().pid();
  private static final Duration OVER_GRPC = Duration.ofSeconds(20);
  private static final Duration LONGEST_OVER_REST = Duration.ofSeconds(2);
  private static final Duration BRIEF = Duration.ofMillis(100);
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(2);

  private final WorkerContext context;
  private final Gateway gateway;
  private final Duration length;
  private final Set<CamundaFuture<ActivateJobsResponse>> open = ConcurrentHashMap.newKeySet();

  /** Each poll shares it until its job has been taken on or handed back. */
  private final ReadWriteLock underWay = new ReentrantReadWriteLock();

  private volatile boolean closed;

  Polls(WorkerContext context) {
    this.context = context;
    this.gateway = context.gateway();
    this.length = gateway.prefersRest() ? lengthOverRest(context) : OVER_GRPC;
  }

  /** Someone waits for a command to end, so its polls are shorter than a server's. */
  private static Duration lengthOverRest(WorkerContext context) {
    long serving =
        Math.min(context.settings().jobTimeout().toMillis() / 10, LONGEST_OVER_REST.toMillis());
    return Duration.ofMillis(context.attended().everyRun() ? serving : serving / 2);
  }

  /**
   * Waits for a job of this type, passes it on, and returns whether there was one.
   *
   * @param briefly to learn at once that an outage is over
   */
  boolean poll(String type, boolean briefly, Consumer<Delivery> taker) {
    underWay.readLock().lock();
    try {
      List<ActivatedJob> jobs =
          closed
              ? List.of()
              : gateway.exchange("ask for jobs", () -> activate(type, briefly ? BRIEF : length));
      jobs.forEach(job -> taker.accept(Delivery.of(type, job)));
      return !jobs.isEmpty();
    } finally {
      underWay.readLock().unlock();
    }
  }

  /** Begins no more polls. */
  void close() {
    closed = true;
    open.forEach(this::cancelIfHeard);
  }

  /** Waits until no poll can take a job any more. */
  void awaitNone() throws InterruptedException {
    if (gateway.prefersRest()
        && underWay
            .writeLock()
            .tryLock(length.plus(TIME_TO_ANSWER).toMillis(), TimeUnit.MILLISECONDS)) {
      underWay.writeLock().unlock();
    }
  }

  private List<ActivatedJob> activate(String type, Duration wait) {
    CamundaFuture<ActivateJobsResponse> poll =
        gateway
            .client()
            .newActivateJobsCommand()
            .jobType(context.namespace().scoped(type))
            .maxJobsToActivate(1)
            // Left alone, the client polls the tenants of its job workers, not the one it deploys
            // to.
            .tenantId(gateway.tenant())
            .workerName(WORKER)
            .timeout(context.settings().jobTimeout())
            .fetchVariables(Handlers.variablesOf(type))
            .requestTimeout(wait)
            .send();
    open.add(poll);
    try {
      if (closed) {
        cancelIfHeard(poll);
      }
      return poll.join().getJobs();
    } finally {
      open.remove(poll);
    }
  }

  private void cancelIfHeard(CamundaFuture<?> poll) {
    if (!gateway.prefersRest()) {
      poll.cancel(true);
    }
  }
}
