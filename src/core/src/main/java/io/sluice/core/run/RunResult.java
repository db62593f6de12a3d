package io.sluice.core.run;

import com.fasterxml.jackson.annotation.JsonValue;
import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended, or how it stands.
 *
 * @param steps every step in the mapping's order; one that was not reached is {@code skipped}
 * @param notes by step; a step with none is absent
 */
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
  public Map<String, Object> json() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("run", run.id());
    json.put("mapping", run.mapping());
    json.put("status", run.status().label());
    if (run.message() != null) {
      json.put("message", run.message());
    }
    json.put("steps", steps.stream().map(this::withNotes).toList());
    return json;
  }

  private Map<String, @Nullable Object> withNotes(StepResult step) {
    Map<String, @Nullable Object> json = json(step);
    json.put(
        "notes",
        notesOf(step.name()).stream()
            .map(note -> new NoteJson(note.kind().label(), note.text()))
            .toList());
    return json;
  }

  record NoteJson(String kind, String text) {}

  /** A step's name, status, message and counts, side by side. */
  public static Map<String, @Nullable Object> json(StepResult step) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", step.name());
    json.put("status", step.status().label());
    json.put("message", step.message());
    json.putAll(step.counts().byLabel());
    return json;
  }
}
