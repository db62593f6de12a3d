package io.sluice.core.errorstack.edits;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Batch;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.rows.RowLoader;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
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
          new Column("new_values", TEXT),
          new Column("old_state", TEXT),
          new Column("old_changed_at", TIME),
          new Column("old_fixed_at", TIME),
          new Column("old_malformed", TEXT),
          new Column("new_malformed", TEXT));
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** The condition on the history for a fix that let a malformed row through. */
  static final String DECLARES_WHOLE =
      "action = 'fix' and old_malformed is not null and new_malformed is null";

  /** That a fix is its row's first since a run judged it. */
  private static final String IS_FIRST =
      "old_state is not null and (old_fixed_at is null or old_fixed_at <> old_changed_at)";

  private static final Map<String, String> FIX =
      Map.of(
          "row_values", "s.new_values",
          "arrived_values", "coalesce(t.arrived_values, s.old_values)",
          "malformed", "s.new_malformed",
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

  /** The ids of the edited rows whose values this edit changes again. */
  private final LongSummaryStatistics changedAgain = new LongSummaryStatistics();

  EditLog(Stacks stacks, String user) {
    this.stacks = stacks;
    this.session = stacks.session();
    this.user = user;
    this.time = TIMESTAMP.format(session.database().now());
  }

  /** The query for the first fix of each of these rows since a run last judged it. */
  static String firstFixes(Stacks stacks, String ids) {
    Session session = stacks.session();
    return """
        select * from (
          select error_id, edited_at, old_values, old_malformed, row_number() over (partition by error_id order by revision desc) as nth
          from %s where mapping = %s and error_id in (%s) and action = 'fix' and %s) firsts
        where nth = 1"""
        .formatted(
            session.database().work("error_edits"),
            session.dialect().syntax().text(stacks.mapping().name()),
            ids,
            IS_FIRST);
  }

  String id() {
    return id;
  }

  void fix(ErrorRow row, Map<String, @Nullable String> values, boolean whole) {
    fixedSteps.add(row.step());
    if (row.edited() && !values.equals(row.values())) {
      changedAgain.accept(row.id());
    }
    add(row, "fix", Json.write(row.values()), Json.write(values), whole ? null : row.malformed());
  }

  void discard(ErrorRow row) {
    discardedSteps.add(row.step());
    add(row, "discard", null, null, null);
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
        if (changedAgain.getCount() > 0) {
          unmarkRestored(stack);
        }
        stack.fixed(session);
      }
      if (discardedSteps.contains(stack.step())) {
        update(stack, "discard", DISCARD);
        stack.changed(session);
      }
    }
  }

  /** A row whose values are again those that a run judged no longer counts as edited. */
  private void unmarkRestored(ErrorStack stack) {
    Syntax syntax = session.dialect().syntax();
    // One pass: statistics know nothing of this edit, so a join of the history with itself would be
    // nested loops.
    String firstFixes =
        """
        (select * from (
          select error_id, edited_at, old_values, old_malformed, case when %3$s then 1 else 0 end as is_first,
            row_number() over (partition by error_id order by case when %3$s then 0 else 1 end, revision desc) as nth,
            max(case when edit_id = %4$s and old_values <> new_values then 1 else 0 end) over (partition by error_id) as is_changed
          from %1$s where mapping = %2$s and error_id between %5$s and %6$s and action = 'fix') fixes
        where nth = 1 and is_first = 1 and is_changed = 1)"""
            .formatted(
                session.database().work("error_edits"),
                syntax.text(stack.mapping()),
                IS_FIRST,
                syntax.text(id),
                changedAgain.getMin(),
                changedAgain.getMax());
    // The time of an earlier fix, not none: runs work out anew the keys of rows that have one.
    session.execute(
        syntax.update(
            stack.sql(session),
            Map.of("fixed_at", "s.edited_at"),
            firstFixes,
            "t.id = s.error_id and t.row_values = s.old_values and (t.malformed is null) = (s.old_malformed is null)"));
  }

  private void add(
      ErrorRow row,
      String action,
      @Nullable String from,
      @Nullable String to,
      @Nullable String malformed) {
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
      to,
      row.state().label(),
      TIMESTAMP.format(row.changedAt()),
      row.fixedAt() == null ? null : TIMESTAMP.format(row.fixedAt()),
      row.malformed(),
      malformed
    };
    pending.add(edit, Batch.characters(Arrays.asList(edit)));
  }

  private void record(List<String[]> edits) {
    TableName history = session.database().workTable("error_edits");
    new RowLoader(session, history, COLUMNS).load(sink -> edits.forEach(sink::add));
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
