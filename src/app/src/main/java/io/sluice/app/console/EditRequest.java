package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.Editing;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The body of a fix or a discard. It always says which revision its sender saw, so that two people
 * cannot overwrite each other.
 *
 * @param rows revisions by id
 * @param revision of the page that was read with {@code filter}
 */
record EditRequest(
    @Nullable Map<Long, Long> rows,
    @Nullable RowFilter filter,
    @Nullable Long revision,
    @Nullable Map<String, @Nullable String> values) {

  Editing.Outcome fix(ErrorEditor editor) {
    if (values == null || values.isEmpty()) {
      throw SluiceException.invalid("A fix needs 'values': new values by column");
    }
    Map<String, @Nullable String> changes = values;
    return apply(editor, (guarded, selection) -> guarded.fix(selection, changes));
  }

  Editing.Outcome discard(ErrorEditor editor) {
    if (values != null) {
      throw SluiceException.invalid("A discard takes no 'values'");
    }
    return apply(editor, ErrorEditor::discard);
  }

  private Editing.Outcome apply(
      ErrorEditor editor, BiFunction<ErrorEditor, Selection, Editing.Outcome> edit) {
    if (rows != null && !rows.isEmpty() && filter == null && revision == null) {
      return edit.apply(
          editor.unlessChanged(rows),
          new Selection(
              Selection.OPEN_STATES, List.copyOf(rows.keySet()), null, null, null, null, Map.of()));
    }
    if (rows == null && filter != null && revision != null) {
      return edit.apply(editor.unlessChangedSince(revision), filter.toEdit());
    }
    throw SluiceException.invalid(
        "Give either 'rows', with each row's revision by its id, or 'filter' with the 'revision' of a page");
  }
}
