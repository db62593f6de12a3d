package io.sluice.workers;

import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.run.RunResult;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Steps' results as process variables. A step's message may quote a row, and so stays behind. */
final class JobVariables {
  private JobVariables() {}

  static Map<String, @Nullable Object> of(String runId, StepResult step) {
    Map<String, @Nullable Object> result = new LinkedHashMap<>();
    result.put("status", step.status().label());
    result.put(
        "message",
        step.message() == null && step.status() != Status.ERROR
            ? null
            : Disclosure.pointerTo(runId));
    result.putAll(step.counts().byLabel());
    return result;
  }

  static Map<String, @Nullable Object> of(String runId, Status status) {
    return of(runId, new StepResult("", status, null, Counts.NONE));
  }

  static Map<String, Object> byName(RunResult run) {
    Map<String, Object> results = new LinkedHashMap<>();
    run.steps().forEach(step -> results.put(step.name(), of(run.run().id(), step)));
    return results;
  }
}
