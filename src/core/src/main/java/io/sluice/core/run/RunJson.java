package io.sluice.core.run;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.core.ledger.Counts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run with its steps, as {@code runs --json} and the console's API list it. */
public record RunJson(@JsonUnwrapped Head head, List<Step> steps) {
  /** A run without its steps. Times are text, so that any mapper can write them. */
  public record Head(
      String run,
      String mapping,
      String mode,
      String status,
      @Nullable String message,
      @JsonProperty("started_at") String startedAt,
      @JsonProperty("ended_at") @Nullable String endedAt) {}

  /** The document of {@code run --json}. */
  public record Outcome(
      String run,
      String mapping,
      String status,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String message,
      List<Step> steps) {}

  /** A step, with its counts beside its name. */
  public record Step(
      String name,
      String status,
      @Nullable String message,
      @JsonIgnore Counts counts,
      List<StepNote> notes) {
    @JsonAnyGetter
    Map<String, Long> byLabel() {
      return counts.byLabel();
    }
  }

  /** What a step says beside its counts. */
  public record StepNote(String kind, String text) {}

  public static RunJson of(RunResult result) {
    return new RunJson(result.run().json(), steps(result));
  }

  static List<Step> steps(RunResult result) {
    return result.steps().stream()
        .map(
            step ->
                new Step(
                    step.name(),
                    step.status().label(),
                    step.message(),
                    step.counts(),
                    result.notesOf(step.name()).stream()
                        .map(note -> new StepNote(note.kind().label(), note.text()))
                        .toList()))
        .toList();
  }
}
