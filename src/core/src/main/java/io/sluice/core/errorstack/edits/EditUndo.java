package io.sluice.core.errorstack.edits;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.Runs;
import io.sluice.core.sql.Sql;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Takes edits back, by putting their rows as they were. An edit can be taken back while it is the
 * last change of its row, which the one before it then is again. Once a run has worked on the step,
 * none can: the run may have loaded other rows on the strength of it.
 */
record EditUndo(Stacks stacks, String user) {
  private static final Map<String, String> RESTORE =
      Map.of(
          "state", "s.old_state",
          "row_values", "coalesce(s.old_values, t.row_values)",
          "arrived_values", "case when s.old_fixed_at is not null then t.arrived_values end",
          "malformed", "s.old_malformed",
          "fixed_at", "s.old_fixed_at",
          "changed_at", "s.old_changed_at",
          "revision", "t.revision + 1");

  /** Takes all of an edit back, and returns the number of its rows. */
  long ofEdit(String edit) {
    String which = "s.edit_id = " + text(edit);
    long rows =
        session()
            .number(
                "select count(*) from %s s where s.mapping = %s and %s"
                    .formatted(history(), text(stacks.mapping().name()), which));
    if (rows == 0) {
      throw SluiceException.invalid(
          "Mapping '%s' has no edit '%s'".formatted(stacks.mapping().name(), edit));
    }
    if (undo(which) < rows) {
      throw new ConflictException(
          "A row of this edit has changed since, so nothing was taken back");
    }
    return rows;
  }

  /** Takes back the last edit of each row. */
  long ofRows(List<Long> ids) {
    List<Long> unknown = stacks.withIds(ids, row -> {});
    if (!unknown.isEmpty()) {
      throw stacks.unknown(unknown.get(0));
    }
    if (undo("s.error_id in (%s)".formatted(Sql.list(ids.stream().map(String::valueOf).toList())))
        < ids.size()) {
      throw new ConflictException(
          "%s no edit left to take back, or a run has taken it up since. Nothing was changed"
              .formatted(ids.size() == 1 ? "Row %d has".formatted(ids.get(0)) : "A row has"));
    }
    return ids.size();
  }

  private long undo(String which) {
    String id = UUID.randomUUID().toString();
    long undone = 0;
    for (ErrorStack stack : stacks.all()) {
      String table = stack.sql(session());
      String standing =
          "s.mapping = %s and t.id = s.error_id and t.changed_at = s.edited_at and s.old_state is not null and %s"
              .formatted(text(stack.mapping()), which);
      String edits = "%s s join %s t on %s".formatted(history(), table, standing);
      session()
          .first(
              "select s.edited_at from %s order by s.edited_at limit 1".formatted(edits),
              row -> row.getObject(1, LocalDateTime.class))
          .ifPresent(first -> reckonWithRuns(stack, first));
      long rows =
          session()
              .execute(
                  """
                  insert into %s (edit_id, mapping, step_name, error_id, revision, action, edited_by, edited_at, old_values, new_values)
                  select ?, s.mapping, s.step_name, s.error_id, t.revision + 1, 'undo', ?, ?, s.new_values, s.old_values from %s"""
                      .formatted(history(), edits),
                  id,
                  user,
                  session().database().now());
      if (rows > 0) {
        session().execute(syntax().update(table, new TreeMap<>(RESTORE), history(), standing));
        stack.changed(session());
      }
      undone += rows;
    }
    return undone;
  }

  private void reckonWithRuns(ErrorStack stack, LocalDateTime edited) {
    Runs runs = new Runs(session());
    if (runs.thatWorkedOn(stack.mapping(), stack.step(), edited, /* dry= */ true).isPresent()) {
      // It has stored the keys of the fixed values. With no signature, the next run works out all
      // anew.
      stack.rekeyed(session(), "");
    }
    runs.thatWorkedOn(stack.mapping(), stack.step(), edited, /* dry= */ false)
        .ifPresent(
            run -> {
              throw new ConflictException(
                  "Run %s has worked on step '%s' since the edit, so it can no longer be taken back. An open row can still be given its old value"
                      .formatted(run, stack.step()));
            });
  }

  private Session session() {
    return stacks.session();
  }

  private Syntax syntax() {
    return session().dialect().syntax();
  }

  private String text(String value) {
    return syntax().text(value);
  }

  private String history() {
    return session().database().work("error_edits");
  }
}
