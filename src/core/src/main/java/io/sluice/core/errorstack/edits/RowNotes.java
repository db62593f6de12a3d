package io.sluice.core.errorstack.edits;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What some rows cannot say of themselves, by their ids.
 *
 * @param behind for a held row, a rejected one that it still waits for
 * @param judged for an edited row, its values as a run last judged them
 */
public record RowNotes(Map<Long, Long> behind, Map<Long, Map<String, @Nullable String>> judged) {
  static RowNotes read(Stacks stacks, List<ErrorRow> rows) {
    Session session = stacks.session();
    RowNotes notes = new RowNotes(new HashMap<>(), new HashMap<>());
    for (ErrorStack stack : stacks.all()) {
      String held =
          ids(rows, row -> row.step().equals(stack.step()) && row.state() == ErrorState.HELD);
      if (held.isEmpty()) {
        continue;
      }
      for (String key : stack.isWide() ? List.of("unit_key", "line_key") : List.of("line_key")) {
        session.forEach(
            "select me.id, min(o.id) from %1$s me join %1$s o on o.%2$s = me.%2$s where me.id in (%3$s) and o.state = 'rejected' group by me.id"
                .formatted(stack.sql(session), key, held),
            row -> notes.behind.put(row.getLong(1), row.getLong(2)));
      }
    }
    String edited = ids(rows, ErrorRow::edited);
    if (!edited.isEmpty()) {
      session.forEach(
          "select error_id, old_values from (%s) fixes"
              .formatted(EditLog.firstFixes(stacks, edited)),
          row -> notes.judged.put(row.getLong(1), Json.readRow(row.getString(2))));
    }
    return notes;
  }

  /** The values that a row's fixes have replaced since a run last judged it. */
  public Map<String, @Nullable String> replaced(ErrorRow row) {
    Map<String, @Nullable String> before = judged.getOrDefault(row.id(), row.values());
    Map<String, @Nullable String> replaced = new LinkedHashMap<>();
    RowStory.Change.between(before, row.values())
        .forEach(change -> replaced.put(change.column(), change.from()));
    return replaced;
  }

  private static String ids(List<ErrorRow> rows, Predicate<ErrorRow> wanted) {
    return Sql.list(rows.stream().filter(wanted).map(row -> Long.toString(row.id())).toList());
  }
}
