package io.sluice.core.errorstack.edits;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Batch;
import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.errorstack.ErrorStack;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one edit. They are bulk-loaded into the history first, and the stacks are then
 * changed from the history in one statement each, so that no change can go unrecorded.
 */
final class EditLog {
  private static final SqlType TEXT = SqlType.of(SqlType.Kind.TEXT, "text");
  private static final SqlType NUMBER = new SqlType(SqlType.Kind.INTEGER, "bigint", 64, 0, false);
  private static final SqlType TIME = new SqlType(SqlType.Kind.TIMESTAMP, "timestamp", 0, 6, false);
  private static final List<Column> COLUMNS =
      List.of(
          new Column("edit_id", TEXT),
          new Column("mapping", TEXT),
          new Column("step_name", TEXT),
          new Column("error_id", NUMBER),
          new Column("revision", NUMBER),
          new Column("action", TEXT),
          new Column("edited_by", TEXT),
          new Column("edited_at", TIME),
          new Column("old_values", TEXT),
          new Column("new_values", TEXT));
  private static final Map<String, String> FIX =
      Map.of(
          "row_values", "s.new_values",
          "arrived_values", "coalesce(t.arrived_values, s.old_values)",
          "malformed", "null",
          "fixed_at", "s.edited_at",
          "changed_at", "s.edited_at",
          "revision", "s.revision");
  private static final Map<String, String> DISCARD =
      Map.of("state", "'discarded'", "changed_at", "s.edited_at", "revision", "s.revision");

  private final Stacks stacks;
  private final Session session;
  private final String user;
  private final String id = UUID.randomUUID().toString();
  private final String time;
  private final Batch<String[]> pending = new Batch<>(this::record);
  private final Set<String> fixedSteps = new HashSet<>();
  private final Set<String> discardedSteps = new HashSet<>();

  EditLog(Stacks stacks, String user) {
    this.stacks = stacks;
    this.session = stacks.session();
    this.user = user;
    this.time =
        session
            .database()
            .now()
            .format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT));
  }

  void fix(ErrorRow row, Map<String, @Nullable String> values) {
    fixedSteps.add(row.step());
    add(row, "fix", Json.write(row.values()), Json.write(values));
  }

  void discard(ErrorRow row) {
    discardedSteps.add(row.step());
    add(row, "discard", null, null);
  }

  /** Changes the stacks. */
  void apply() {
    pending.flush();
    if (fixedSteps.isEmpty() && discardedSteps.isEmpty()) {
      return;
    }
    session
        .first(
            "select error_id from %s where edit_id = ? group by error_id having count(*) > 1 order by error_id limit 1"
                .formatted(session.database().work("error_edits")),
            row -> row.getLong(1),
            id)
        .ifPresent(
            twice -> {
              throw SluiceException.invalid(
                  "Row %d is edited twice, so nothing was changed. Keep one of the two"
                      .formatted(twice));
            });
    for (ErrorStack stack : stacks.all()) {
      if (fixedSteps.contains(stack.step())) {
        update(stack, "fix", FIX);
        stack.fixed(session);
      }
      if (discardedSteps.contains(stack.step())) {
        update(stack, "discard", DISCARD);
        stack.changed(session);
      }
    }
  }

  private void add(ErrorRow row, String action, @Nullable String from, @Nullable String to) {
    String[] edit = {
      id,
      stacks.mapping().name(),
      row.step(),
      Long.toString(row.id()),
      Long.toString(row.revision() + 1),
      action,
      user,
      time,
      from,
      to
    };
    pending.add(edit, Batch.characters(Arrays.asList(edit)));
  }

  private void record(List<String[]> edits) {
    TableName history = session.database().workTable("error_edits");
    try (BulkLoader.Load load = session.dialect().bulkLoader().open(session, history, COLUMNS)) {
      edits.forEach(load::add);
      load.finish();
    }
  }

  private void update(ErrorStack stack, String action, Map<String, String> assignments) {
    Syntax syntax = session.dialect().syntax();
    session.execute(
        syntax.update(
            stack.sql(session),
            new TreeMap<>(assignments),
            session.database().work("error_edits"),
            "t.id = s.error_id and s.edit_id = %s and s.step_name = %s and s.action = %s"
                .formatted(syntax.text(id), syntax.text(stack.step()), syntax.text(action))));
  }
}
