package io.sluice.workers;

import io.sluice.bpmn.ErrorCodes;
import io.sluice.bpmn.Variables;
import io.sluice.core.SluiceException;
import io.sluice.core.Traces;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunRecords;
import io.sluice.workers.gateway.Gateway.Verdict;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of a job that was not done. */
final class Failures {
  private static final Logger log = LoggerFactory.getLogger(Failures.class);
  private static final Duration FIRST_WAIT = Duration.ofMillis(100);
  private static final int LONGEST_WAIT_IN_FIRST_WAITS = 30;
  private static final int LONGEST_CAUSE = 2_000;

  private final WorkerContext context;

  Failures(WorkerContext context) {
    this.context = context;
  }

  /** One line, because that is what Operate shows of an incident. */
  private static String withRemedy(String cause, String remedy) {
    return cut(cause.strip().replaceAll("\\s*\\R\\s*", " ").replaceFirst("\\.$", ""), LONGEST_CAUSE)
        + ". "
        + remedy;
  }

  /** An incident whose cause the audit trail has in full, and the engine only by its kind. */
  static Answer incident(Delivery job, String kind, String cause, String remedy) {
    return Answer.incident(
        withRemedy(kind, remedy + ". " + Disclosure.pointerTo(job.runId())),
        withRemedy(cause, remedy));
  }

  Answer failed(Delivery job, SluiceException failure) {
    // No row is read before a run has begun, and the ledger turns what is INVALID about one into a
    // failed step.
    boolean beforeRows = job.runId() == null || failure.kind() == SluiceException.Kind.INVALID;
    String disclosed = beforeRows ? failure.getMessage() : Disclosure.causeOf(failure);
    if (failure.kind() == SluiceException.Kind.TRANSIENT && job.retries() > 1) {
      log.info("Job {} of run {} will be tried again: {}", job.type(), job.runId(), disclosed);
      return Answer.retry(
          disclosed, context.settings().retryBackoff().multipliedBy(job.retries() > 2 ? 1 : 4));
    }
    String remedy =
        job.runId() == null
            ? "No run has begun: retry once that is mended, or cancel this instance"
            : "Once that is mended, resume the run; or abort it";
    return beforeRows
        ? Answer.incident(withRemedy(disclosed, remedy))
        : incident(job, disclosed, failure.getMessage(), remedy);
  }

  /** The message of an exception that nobody foresaw may hold anything, so it is kept nowhere. */
  Answer crashed(Delivery job, Throwable fault) {
    log.error(
        "Job {} of run {} failed unexpectedly: {}",
        job.type(),
        job.runId(),
        Traces.withoutMessages(fault));
    return Answer.incident(
        "Sluice failed unexpectedly in %s, with %s. See the worker's log, then resume the run or abort it"
            .formatted(job.type(), fault.getClass().getSimpleName()));
  }

  Answer declined(Delivery job, JobDeclinedException declined) {
    return switch (declined.reason()) {
      case SUPERSEDED -> Answer.NONE;
      case STOP_REQUESTED -> Answer.incident(declined.getMessage()).with(Delivery.STOPPED, 1);
      case TARGET_BUSY -> waitForTurn(job, declined);
      case RUN_ENDED -> leave(job);
    };
  }

  private Answer waitForTurn(Delivery job, JobDeclinedException declined) {
    Database database = database(job);
    Optional<OpenRun> stalled =
        declined
            .holder()
            .flatMap(holder -> database.read(session -> OpenRun.find(session, holder)))
            .filter(
                holder ->
                    !holder.run().status().hasEnded()
                        && !context.heartbeats().isUnderWay(database, holder));
    if (stalled.isPresent()) {
      return Answer.incident(
          "%s. %s. %s; then resume this run"
              .formatted(
                  declined.getMessage(),
                  Standstill.cause(stalled.get()),
                  Standstill.remedy(stalled.get())));
    }
    int waits = job.count(Delivery.WAITS) + 1;
    return Answer.handBack(
            declined.getMessage(),
            FIRST_WAIT.multipliedBy(Math.min(waits, LONGEST_WAIT_IN_FIRST_WAITS)))
        .with(Delivery.WAITS, waits);
  }

  /**
   * The instance of an aborted run is cancelled or, where another model called it, left by an
   * error.
   */
  private Answer leave(Delivery job) {
    String runId = job.required(Variables.RUN_ID);
    Database database = database(job);
    Status status =
        database
            .read(session -> new RunRecords(session, runId).summary())
            .orElseThrow(
                () ->
                    SluiceException.invalid(
                        "The work schema of '%s' has no run %s. Check that all workers of this cluster have the same sluice.yaml"
                            .formatted(database.name(), runId)))
            .status();
    if (status != Status.ABORTED) {
      // A twin of this delivery may have ended the run just now. Then the next finds its result.
      return job.count(Delivery.WAITS) == 0
          ? Answer.handBack("The run has ended", FIRST_WAIT).with(Delivery.WAITS, 1)
          : Answer.incident(
              "Run %s has ended, but its process goes on. Cancel this instance".formatted(runId));
    }
    if (context.gateway().cancel(job.instanceKey()) != Verdict.WRONG_STATE) {
      return Answer.NONE;
    }
    return Answer.error(
        ErrorCodes.FAILED,
        "Run %s was aborted".formatted(runId),
        Map.of(Variables.RUN_ID, runId, Variables.STATUS, status.label()));
  }

  private Database database(Delivery job) {
    return context.project().database(job.required(Variables.CONNECTION));
  }

  private static String cut(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
  }
}
