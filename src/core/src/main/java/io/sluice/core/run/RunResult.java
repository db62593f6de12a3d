package io.sluice.core.run;

import com.fasterxml.jackson.annotation.JsonValue;
import io.sluice.api.Internal;
import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a run ended, or how it stands.
 *
 * @param steps every step in the mapping's order; one that was not reached is {@code skipped}
 * @param notes by step; a step with none is absent
 */
@PublicApi
public record RunResult(RunSummary run, List<StepResult> steps, Map<String, List<Note>> notes) {
  public RunResult {
    steps = List.copyOf(steps);
    notes = Map.copyOf(notes);
  }

  public RunResult(RunSummary run, List<StepResult> steps) {
    this(run, steps, Map.of());
  }

  public List<Note> notesOf(String step) {
    return notes.getOrDefault(step, List.of());
  }

  public Status status() {
    return run.status();
  }

  public StepResult step(String name) {
    return steps.stream()
        .filter(step -> step.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> SluiceException.invalid("Run %s has no step '%s'".formatted(run.id(), name)));
  }

  /** The target rows that the run's committed work inserted, updated or removed. */
  public long committedRows() {
    if (run.mode().isDry()) {
      return 0;
    }
    return steps.stream()
        .flatMap(
            step ->
                Stream.of(Count.INSERTED, Count.UPDATED, Count.DELETED, Count.CLEARED)
                    .map(step.counts()::of))
        .reduce(0L, Long::sum);
  }

  /**
   * What Jackson writes for it: the document of {@code run --json}. Only a run with a message has
   * that key.
   */
  @JsonValue
  @Internal
  public RunJson.Outcome json() {
    return new RunJson.Outcome(
        run.id(), run.mapping(), run.status().label(), run.message(), RunJson.steps(this));
  }
}
