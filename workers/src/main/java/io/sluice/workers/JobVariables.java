package io.sluice.workers;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.run.ReasonCount;
import io.sluice.core.run.RunResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables that jobs give to models, which {@code docs/processes.md} lists. */
final class JobVariables {
  private JobVariables() {}

  record Begun(
      String runId,
      String connection,
      String mode,
      Object params,
      @Nullable String from,
      Map<String, Result> steps,
      String status,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> stepsSkipped,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> stepsForced) {}

  record StepBegun(
      String runId, String connection, boolean ownRun, String strategy, boolean reviewed) {}

  record PhaseDone(
      String outcome,
      String policy,
      boolean autoTrace,
      long badRows,
      boolean withinLimits,
      Result result,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> parts) {}

  /** A step's result, and the run's status so far. */
  record StepEnded(Result result, String status) {}

  record PreEnded(Result result, String status, @Nullable Object row) {}

  record Ended(String runId, String status, Map<String, Result> steps) {}

  record ReviewOpened(@Nullable ReviewForm review) {}

  record ReviewForm(
      String mapping,
      List<ReasonCount> reasons,
      String link,
      @Nullable String assignee,
      List<String> candidateGroups,
      @JsonIgnore Counts counts) {
    @JsonAnyGetter
    Map<String, Long> byLabel() {
      return counts.byLabel();
    }
  }

  /** A step's message may quote a row, and so stays behind. */
  record Result(String status, @Nullable String message, @JsonIgnore Counts counts) {
    @JsonAnyGetter
    Map<String, Long> byLabel() {
      return counts.byLabel();
    }
  }

  static Result of(String runId, StepResult step) {
    boolean silent = step.message() == null && step.status() != Status.ERROR;
    return new Result(
        step.status().label(), silent ? null : Disclosure.pointerTo(runId), step.counts());
  }

  static Result of(String runId, Status status) {
    return of(runId, new StepResult("", status, null, Counts.NONE));
  }

  static Map<String, Result> byName(RunResult run) {
    Map<String, Result> results = new LinkedHashMap<>();
    run.steps().forEach(step -> results.put(step.name(), of(run.run().id(), step)));
    return results;
  }
}
