package io.sluice.app.console;

import io.sluice.core.errorstack.edits.Editing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an edit did.
 *
 * @param edit the id by which it can be taken back; null if nothing changed
 * @param rows after a fix of {@code cells}, those rows as they now are
 */
record EditAnswer(
    long fixed, long discarded, long unchanged, @Nullable String edit, List<GridRow> rows) {
  static EditAnswer of(Editing.Outcome outcome, List<GridRow> rows) {
    return new EditAnswer(
        outcome.fixed(), outcome.discarded(), outcome.unchanged(), outcome.edit(), rows);
  }
}
