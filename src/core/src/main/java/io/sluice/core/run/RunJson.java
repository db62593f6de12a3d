package io.sluice.core.run;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run with its steps, as {@code runs --json} and the console's API list it. */
public record RunJson(
    @JsonUnwrapped Head head,
    @JsonProperty("started_by") @Nullable String startedBy,
    Map<String, @Nullable String> params,
    List<Step> steps) {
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
      List<StepCounts> steps) {}

  /** A step, with its counts beside its name. */
  public record StepCounts(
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

  /**
   * What a step says beside its counts.
   *
   * @param value the watermark, or the id of the run that the step has started
   */
  public record StepNote(
      String kind, String text, @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String value) {
    static StepNote of(Note note) {
      boolean hasValue = note.kind() == Note.Kind.WATERMARK || note.kind() == Note.Kind.RUN;
      return new StepNote(note.kind().label(), note.text(), hasValue ? note.subject() : null);
    }
  }

  /**
   * A step in a list of runs.
   *
   * @param staged the rows that came in; between commits, the counts cover only those committed
   * @param remaining those of them that have met no end, because the step is under way or was cut
   *     short
   */
  public record Step(@JsonUnwrapped StepCounts counted, long staged, long remaining) {
    static Step of(StepCounts step, long lastStaged) {
      Counts counts = step.counts();
      boolean complete =
          Stream.of(Status.SUCCESS, Status.WARNING)
              .anyMatch(status -> status.label().equals(step.status()));
      long staged =
          complete || counts.rowsIn() == 0
              ? counts.rowsIn()
              : Math.max(lastStaged, counts.rowsIn());
      return new Step(step, staged, staged - counts.rowsOut());
    }
  }

  /** The step at which a run has stopped is not running. */
  public static Status standing(RunResult result, StepResult step) {
    return step.status() == Status.RUNNING && result.status() == Status.SUSPENDED
        ? Status.SUSPENDED
        : step.status();
  }

  static List<StepCounts> steps(RunResult result) {
    return result.steps().stream()
        .map(
            step ->
                new StepCounts(
                    step.name(),
                    standing(result, step).label(),
                    step.message(),
                    step.counts(),
                    result.notesOf(step.name()).stream().map(StepNote::of).toList()))
        .toList();
  }
}
