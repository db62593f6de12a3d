package io.sluice.workers;

import com.fasterxml.jackson.core.type.TypeReference;
import io.camunda.client.api.response.ActivatedJob;
import io.sluice.bpmn.Variables;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One delivery of a job.
 *
 * @param type without the project's name
 * @param instanceKey of the process that has the task, which may be a called one
 */
record Delivery(
    String type,
    long key,
    long instanceKey,
    int retries,
    Map<String, String> headers,
    Map<String, @Nullable Object> variables,
    Cancellation cancellation) {

  /** Left on a task by its incident, so that the delivery after Retry differs from a repeat. */
  static final String SUSPENDED_AT = "suspendedAtAttempt";

  /** Left on a task by the incident with which it answered a request to stop. */
  static final String STOPPED = "stopped";

  /** How often the job has found its target busy. */
  static final String WAITS = "waits";

  static Delivery of(String type, ActivatedJob job) {
    return new Delivery(
        type,
        job.getKey(),
        job.getProcessInstanceKey(),
        job.getRetries(),
        job.getCustomHeaders(),
        Json.read(job.getVariables(), new TypeReference<Map<String, @Nullable Object>>() {}),
        new Cancellation());
  }

  /** The run's id, where the variable is text. */
  @Nullable String runId() {
    return variables.get(Variables.RUN_ID) instanceof String id && !id.isBlank() ? id : null;
  }

  Optional<String> optional(String variable) {
    Object value = variables.get(variable);
    if (value != null && !(value instanceof String)) {
      throw SluiceException.invalid(
          "The variable '%s' must be text. Correct it, and retry".formatted(variable));
    }
    return Optional.ofNullable((String) value).filter(text -> !text.isBlank());
  }

  String required(String variable) {
    return optional(variable)
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "The job %s needs the variable '%s'. Set it, and retry"
                        .formatted(type, variable)));
  }

  int count(String variable) {
    return variables.get(variable) instanceof Integer number ? number : 0;
  }

  /** The variable {@code params} and the documents' references, with each value as text. */
  Map<String, String> params() {
    Map<String, String> params = new LinkedHashMap<>(texts(variables.get(Variables.DOCUMENTS)));
    params.putAll(texts(variables.get(Variables.PARAMS)));
    return params;
  }

  private static Map<String, String> texts(@Nullable Object params) {
    if (params == null) {
      return Map.of();
    }
    if (!(params instanceof Map<?, ?> values)) {
      throw SluiceException.invalid(
          "The variable 'params' must be an object, such as {\"since\": \"2024-01-01\"}");
    }
    Map<String, String> texts = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          if (value != null) {
            texts.put(name.toString(), value instanceof String text ? text : Json.write(value));
          }
        });
    return texts;
  }
}
