package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.Editing;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The body of a fix or a discard. It always says what its sender saw, so that two people cannot
 * overwrite each other.
 *
 * @param rows revisions by id
 * @param revision of the page that was read with {@code filter}
 * @param seen of the count that was read with {@code filter}
 * @param values for all the rows
 * @param cells in their place, each row's own values, by its id
 * @param whole whether malformed rows are declared whole; by default, only a single one is
 */
record EditRequest(
    @Nullable Map<Long, Long> rows,
    @Nullable RowFilter filter,
    @Nullable Long revision,
    @Nullable String seen,
    @Nullable Map<String, @Nullable String> values,
    @Nullable Map<Long, Map<String, @Nullable String>> cells,
    @Nullable Boolean whole) {
  Editing.Outcome fix(ErrorEditor editor) {
    ErrorEditor guarded = guard(editor);
    Selection selection = selection();
    boolean declares = whole == null ? selection.namesOneRow() : whole;
    if (cells != null) {
      if (values != null
          || !cells.keySet().equals(Set.copyOf(selection.ids()))
          || cells.values().stream().anyMatch(Objects::isNull)) {
        throw SluiceException.invalid(
            "'cells' takes the place of 'values', and has the values of each id in 'rows'");
      }
      Requests.requireFewRows(cells.size());
      return guarded.fixEach(cells, declares);
    }
    if ((values == null || values.isEmpty()) && !Boolean.TRUE.equals(whole)) {
      throw SluiceException.invalid("A fix needs 'values': new values by column");
    }
    return guarded.fix(selection, values == null ? Map.of() : values, declares);
  }

  Editing.Outcome discard(ErrorEditor editor) {
    if (values != null || cells != null || whole != null) {
      throw SluiceException.invalid("A discard takes no 'values', 'cells' or 'whole'");
    }
    return guard(editor).discard(selection());
  }

  private Selection selection() {
    List<Long> ids = rows == null ? List.of() : List.copyOf(rows.keySet());
    return filter != null
        ? filter.toEdit()
        : new Selection(Selection.OPEN_STATES, ids, null, null, null, null, Map.of());
  }

  private ErrorEditor guard(ErrorEditor editor) {
    if (rows != null && !rows.isEmpty() && filter == null && revision == null && seen == null) {
      return editor.unlessChanged(rows);
    }
    if (rows == null && filter != null && revision != null && seen == null) {
      return editor.unlessChangedSince(revision);
    }
    if (rows == null && filter != null && revision == null && seen != null) {
      return editor.unlessChanged(filter.toEdit(), seen);
    }
    throw SluiceException.invalid(
        "Give either 'rows', with each row's revision by its id, or 'filter' with a count's 'seen' or a page's 'revision'");
  }
}
