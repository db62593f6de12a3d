package io.sluice.core.ledger;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The {@link Note}s of one run's steps. */
public record StepNotes(Session session, String runId) {
  private static final Comparator<Note> SHOWN =
      Comparator.comparing(Note::kind).thenComparing(Note::text);

  public Map<String, List<Note>> byStep() {
    Map<String, List<Note>> notes = new HashMap<>();
    session.forEach(
        "select step_name, kind, subject, message from %s where run_id = ?".formatted(table()),
        row ->
            notes
                .computeIfAbsent(row.getString(1), step -> new ArrayList<>())
                .add(new Note(Note.Kind.of(row.getString(2)), row.getString(3), row.getString(4))),
        runId);
    notes.values().forEach(ofStep -> ofStep.sort(SHOWN));
    return notes;
  }

  public boolean warn(String step) {
    return session.exists(
        table() + " where run_id = ? and step_name = ? and kind = ?",
        runId,
        step,
        Note.Kind.WARNING.label());
  }

  void put(String step, Note note) {
    String key = Digests.shortHash(note.kind().label() + " " + note.subject(), 32);
    long found =
        session.execute(
            "update %s set message = ? where run_id = ? and step_name = ? and note_key = ?"
                .formatted(table()),
            note.text(),
            runId,
            step,
            key);
    if (found == 0) {
      session.execute(
          "insert into %s (run_id, step_name, note_key, kind, subject, message) values (?, ?, ?, ?, ?, ?)"
              .formatted(table()),
          runId,
          step,
          key,
          note.kind().label(),
          note.subject(),
          note.text());
    }
  }

  /** Forgets what an earlier {@code resume} said. */
  public void clearResumed() {
    session.execute(
        "delete from %s where run_id = ? and kind = ?".formatted(table()),
        runId,
        Note.Kind.RESUME.label());
  }

  void clear(String step) {
    session.execute(
        "delete from %s where run_id = ? and step_name = ? and kind <> ?".formatted(table()),
        runId,
        step,
        Note.Kind.RESUME.label());
  }

  private String table() {
    return session.database().work("step_notes");
  }
}
