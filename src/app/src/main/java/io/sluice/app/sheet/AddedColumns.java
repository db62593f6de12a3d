package io.sluice.app.sheet;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.Editing;
import io.sluice.core.errorstack.edits.ErrorRow;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells the columns that a steward has added to a sheet, such as comments, from those of the rows.
 * They are ignored, unless that might lose an edit.
 */
final class AddedColumns {
  private final String file;
  private final Set<String> ignored = new LinkedHashSet<>();
  private final Set<String> ofRows = new HashSet<>();

  AddedColumns(String file) {
    this.file = file;
  }

  /** Whether to pass over a cell of a line, whose values by heading are given. */
  boolean ignores(
      Editing editing, ErrorRow row, String heading, Map<String, @Nullable String> line) {
    if (row.column(heading).isPresent()) {
      ofRows.add(heading);
      return false;
    }
    if (line.get(heading) == null || editing.sourceHas(row.step(), heading)) {
      return false;
    }
    requireNoRename(row, heading, line);
    ignored.add(heading);
    return true;
  }

  List<String> ignored() {
    return List.copyOf(ignored);
  }

  /** After the last line. Among several steps' rows, a value may stand in another's column. */
  void requireNoLostEdit() {
    for (String heading : ignored) {
      if (ofRows.contains(heading)) {
        throw refusal(
            "has a value under '%s' in a row that has no such column. Clear that cell"
                .formatted(heading));
      }
    }
  }

  /** A column is gone that was to be fixed, or whose value now stands under the new heading. */
  private void requireNoRename(ErrorRow row, String heading, Map<String, @Nullable String> line) {
    Set<String> present =
        line.keySet().stream()
            .flatMap(name -> row.column(name).stream())
            .collect(Collectors.toSet());
    row.values()
        .forEach(
            (column, value) -> {
              if (!present.contains(column)
                  && (row.faultyColumns().contains(column)
                      || Cells.isUntouched(line.get(heading), value))) {
                throw refusal(
                    "lacks '%s', and the rows have no column '%s'. If it was renamed, give it its old heading; if not, delete the new column"
                        .formatted(column, heading));
              }
            });
  }

  private SluiceException refusal(String fault) {
    return SluiceException.invalid("%s %s. Nothing was imported".formatted(file, fault));
  }
}
