package io.sluice.core.errorstack.edits;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.core.database.Session;
import java.util.List;

/**
 * What an edit would do.
 *
 * @param declaredWhole how many malformed rows it would let through
 * @param first its first rows, in the order of their ids
 */
public record EditPreview(
    @JsonUnwrapped Editing.Outcome outcome,
    @JsonProperty("declared_whole") long declaredWhole,
    List<RowEdit> first) {
  private static final int ROWS_SHOWN = 50;

  /** The edit of one row. */
  public record RowEdit(String id, String action, List<RowStory.Change> changes) {}

  /** Reads an edit from the history, before it is rolled back. */
  static EditPreview read(Session session, Editing.Outcome outcome) {
    if (outcome.edit() == null) {
      return new EditPreview(outcome, 0, List.of());
    }
    String edits = session.database().work("error_edits") + " where edit_id = ?";
    return new EditPreview(
        outcome,
        session.number(
            "select count(*) from %s and %s".formatted(edits, EditLog.DECLARES_WHOLE),
            outcome.edit()),
        session.list(
            "select error_id, action, old_values, new_values from %s order by error_id limit %d"
                .formatted(edits, ROWS_SHOWN),
            row -> new RowEdit(row.getString(1), row.getString(2), RowStory.Change.read(row)),
            outcome.edit()));
  }
}
