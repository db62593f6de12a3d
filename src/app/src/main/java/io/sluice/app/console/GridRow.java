package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.app.steward.ErrorJson;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.HiddenColumns;
import io.sluice.core.errorstack.edits.RowNotes;
import io.sluice.core.mapping.Mapping;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An error row, with what the console needs to show it.
 *
 * @param columns their order, since JavaScript reorders keys that are numbers
 * @param hidden those whose values are left out for the caller's role
 * @param before the values that its fixes have replaced since a run last judged it
 * @param behind the rejected row that a held one still waits for
 * @param doubt what only a person can settle: {@code malformed}, or {@code older} than the target's
 */
record GridRow(
    @JsonUnwrapped ErrorJson.Row values,
    List<String> columns,
    List<String> hidden,
    List<String> faulty,
    Map<String, @Nullable String> before,
    @Nullable String behind,
    @Nullable String doubt) {
  static List<GridRow> of(
      ErrorReader reader, Mapping mapping, List<ErrorRow> rows, HiddenColumns hidden) {
    RowNotes notes = reader.notes(mapping, rows);
    return rows.stream().map(row -> of(row, notes, hidden)).toList();
  }

  private static GridRow of(ErrorRow row, RowNotes notes, HiddenColumns hidden) {
    ErrorRow shown = hidden.cover(row);
    return new GridRow(
        ErrorJson.row(shown),
        List.copyOf(row.values().keySet()),
        row.values().keySet().stream()
            .filter(column -> !shown.values().containsKey(column))
            .toList(),
        row.faultyColumns(),
        hidden.cover(row, notes.replaced(row)),
        Objects.toString(notes.behind().get(row.id()), null),
        doubt(row));
  }

  private static @Nullable String doubt(ErrorRow row) {
    if (!row.state().isOpen()) {
      return null;
    }
    if (row.malformed() != null) {
      return "malformed";
    }
    return row.mayBeOlder() && !row.edited() ? "older" : null;
  }
}
