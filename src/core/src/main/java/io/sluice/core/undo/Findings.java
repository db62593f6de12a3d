package io.sluice.core.undo;

import io.sluice.core.database.Session;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.Step;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What an undo has to say, and has done, step by step. */
final class Findings {
  private final Map<String, Set<String>> obstacles = new HashMap<>();
  private final Map<String, Set<Note>> notes = new HashMap<>();
  private final Map<String, Counts> counts = new HashMap<>();

  /** Something that forbids the undo. */
  void obstacle(String step, String sentence) {
    obstacles.computeIfAbsent(step, unused -> new LinkedHashSet<>()).add(sentence);
  }

  void note(String step, Note note) {
    notes.computeIfAbsent(step, unused -> new LinkedHashSet<>()).add(note);
  }

  /** Counts rows that were taken back. A step that is never counted is skipped. */
  void count(String step, Count count, long rows) {
    counts.merge(step, Counts.NONE.plus(Count.READ, rows).plus(count, rows), Counts::plus);
  }

  /** Forgets the counts of work that was rolled back. */
  void uncount() {
    counts.clear();
  }

  boolean forbid() {
    return !obstacles.isEmpty();
  }

  /** Writes the steps of the undo's own run, and returns its status. */
  Status record(Session session, RunDefinition run, List<Step> steps) {
    Status worst = Status.SUCCESS;
    for (Step step : steps) {
      String name = step.name();
      Set<Note> said = notes.getOrDefault(name, Set.of());
      Set<String> against = obstacles.get(name);
      Status status = counts.containsKey(name) ? Status.SUCCESS : Status.SKIPPED;
      if (against != null) {
        status = Status.ERROR;
      } else if (said.stream().anyMatch(note -> note.kind() == Note.Kind.WARNING)) {
        status = Status.WARNING;
      }
      StepLog log = new StepLog(run.runId(), run.mapping(), name);
      log.start(session);
      said.forEach(note -> log.note(session, note));
      log.end(
          session,
          status,
          against == null ? null : String.join(" ", against),
          counts.getOrDefault(name, Counts.NONE));
      worst = status.compareTo(worst) > 0 ? status : worst;
    }
    return worst;
  }
}
