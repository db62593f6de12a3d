package io.sluice.workers;

import io.camunda.client.CamundaClient;
import io.camunda.client.api.command.FinalCommandStep;
import io.sluice.core.Json;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What a worker tells the engine about a job.
 *
 * @param message for the engine, and so without a value from a row: see {@link Disclosure}
 * @param reason what the audit trail records of an incident, which may quote rows
 * @param variables a record or a map; those of a failed job stay local to its task, and reach its
 *     next delivery
 */
record Answer(
    Kind kind,
    String errorCode,
    String message,
    String reason,
    Duration backoff,
    Object variables) {
  static final Answer NONE = new Answer(Kind.NONE, "", "", "", Duration.ZERO, Map.of());

  enum Kind {
    COMPLETED,
    ERROR,
    RETRY,
    INCIDENT,
    HANDED_BACK,
    PASSED_ON,
    NONE
  }

  static Answer complete(Object variables) {
    return new Answer(Kind.COMPLETED, "", "", "", Duration.ZERO, variables);
  }

  /** A BPMN error, which the model branches on. */
  static Answer error(String code, String message, Object variables) {
    return new Answer(Kind.ERROR, code, message, message, Duration.ZERO, variables);
  }

  static Answer retry(String message, Duration backoff) {
    return new Answer(Kind.RETRY, "", message, message, backoff, Map.of());
  }

  static Answer incident(String message) {
    return incident(message, message);
  }

  static Answer incident(String message, String reason) {
    return new Answer(Kind.INCIDENT, "", message, reason, Duration.ZERO, Map.of());
  }

  /** Spends no retry. */
  static Answer handBack(String message, Duration backoff) {
    return new Answer(Kind.HANDED_BACK, "", message, message, backoff, Map.of());
  }

  /** Hands back a job on which this worker has not begun. */
  static Answer passOn(String message, Duration backoff) {
    return new Answer(Kind.PASSED_ON, "", message, message, backoff, Map.of());
  }

  /** For a failed job, which has no other variables. */
  Answer with(String variable, Object value) {
    return new Answer(kind, errorCode, message, reason, backoff, Map.of(variable, value));
  }

  /** Whether the job's work is over, well or badly. */
  boolean isOutcome() {
    return kind == Kind.COMPLETED || kind == Kind.ERROR;
  }

  /** Whether the job was begun, and is to be tried again. */
  boolean isBrokenOff() {
    return kind == Kind.RETRY || kind == Kind.HANDED_BACK;
  }

  String label() {
    return (kind == Kind.PASSED_ON ? Kind.HANDED_BACK : kind).name().toLowerCase(Locale.ROOT);
  }

  Optional<FinalCommandStep<?>> command(CamundaClient client, Delivery job) {
    String json = Json.write(variables);
    return switch (kind) {
      case COMPLETED -> Optional.of(client.newCompleteCommand(job.key()).variables(json));
      case ERROR ->
          Optional.of(
              client
                  .newThrowErrorCommand(job.key())
                  .errorCode(errorCode)
                  .errorMessage(message)
                  .variables(json));
      case RETRY -> fail(client, job, job.retries() - 1, json);
      case INCIDENT -> fail(client, job, 0, json);
      case HANDED_BACK, PASSED_ON -> fail(client, job, job.retries(), json);
      case NONE -> Optional.empty();
    };
  }

  private Optional<FinalCommandStep<?>> fail(
      CamundaClient client, Delivery job, int retries, String json) {
    return Optional.of(
        client
            .newFailCommand(job.key())
            .retries(retries)
            .retryBackoff(backoff)
            .errorMessage(message)
            .variables(json));
  }
}
