package io.sluice.app.steward;

import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.core.errorstack.edits.Editing;
import io.sluice.core.mapping.Mapping;
import java.util.ArrayList;
import java.util.List;

/** Says what an edit did, and what to do next. */
final class EditReport {
  private EditReport() {}

  static ExitStatus print(Output output, Mapping mapping, Editing.Outcome outcome) {
    output.document(outcome);
    List<String> parts = new ArrayList<>();
    if (outcome.fixed() > 0) {
      parts.add("Fixed %s.".formatted(Words.rows(outcome.fixed())));
    }
    if (outcome.discarded() > 0) {
      parts.add("Discarded %s.".formatted(Words.rows(outcome.discarded())));
    }
    if (outcome.unchanged() > 0) {
      parts.add("Left %s unchanged.".formatted(Words.rows(outcome.unchanged())));
    }
    if (outcome.fixed() > 0) {
      parts.add("Next: sluice replay " + mapping.name());
    }
    output.line(parts.isEmpty() ? "No open row matches." : String.join(" ", parts));
    return ExitStatus.OK;
  }
}
