package io.sluice.core.run;

import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StepResult;
import java.util.List;

/**
 * How a step that has worked in this run before is taken when the model reaches it again.
 *
 * @param earlier how it stood then
 */
public record Retake(Kind kind, StepResult earlier, List<Note> notes) {

  /** What is left for the step to do. */
  public enum Kind {
    NOTHING,
    /** Its source is loaded. It replays the rows that this run has left in its error stack. */
    OPEN_ROWS,
    /** It goes on after its last commit, with the staging that was set aside. */
    CHECKPOINT
  }
}
