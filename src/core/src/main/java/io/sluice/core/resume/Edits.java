package io.sluice.core.resume;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingEdit;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;

/** Gives a run the edits that it takes up, and says with its notes which it does not. */
public record Edits(Session session, String runId) {

  public void apply(MappingEdit edit) {
    new StepNotes(session, runId).clearResumed();
    Mapping mapping = edit.mapping();
    if (!edit.taken().isEmpty()) {
      new RunLog(session, runId).replaceMapping(mapping.text());
      // What a suspended step has noted was about the mapping as it was.
      new RunRecords(session, runId)
          .result().steps().stream()
              .filter(step -> step.status() == Status.RUNNING)
              .forEach(
                  step -> new StepLog(runId, mapping.name(), step.name()).forgetNotes(session));
      say("Resumed with the edit to %s.".formatted(String.join(" and ", edit.taken())));
    }
    if (!edit.left().isEmpty()) {
      say(
          "The edit to %s is not used: a run keeps the mapping that it started with, but for a step that has failed and committed nothing."
              .formatted(String.join(" and ", edit.left())));
    }
  }

  /** For a mapping whose file cannot be read. */
  public void leaveAll(SluiceException why) {
    new StepNotes(session, runId).clearResumed();
    say("The edit to the mapping is not used: " + why.getMessage());
  }

  /** Leaves a note with the step at which the run stands. */
  private void say(String text) {
    RunResult result = new RunRecords(session, runId).result();
    StepResult step =
        result.steps().stream()
            .filter(found -> found.status() == Status.ERROR || found.status() == Status.RUNNING)
            .findFirst()
            .orElse(result.steps().get(0));
    new StepLog(runId, result.run().mapping(), step.name()).note(session, Note.resume(text));
  }
}
