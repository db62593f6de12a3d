package io.sluice.core.errorstack.edits;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.Timestamps;
import io.sluice.core.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row with what happened to it, and its place among the rows that share its semantic key or unit.
 *
 * @param edits the oldest first
 * @param closing null unless a run has closed it
 * @param waitsFor the rejected row at the head of a held row's line, or the first in its unit
 * @param holdsBack how many held rows wait behind it
 * @param nextInLine the first of those
 */
public record RowStory(
    ErrorRow row,
    List<Edit> edits,
    @Nullable Closing closing,
    @Nullable Long waitsFor,
    long holdsBack,
    List<Long> nextInLine) {
  private static final int LONGEST_LINE_SHOWN = 20;

  /**
   * A fix or a discard, or the taking back of one.
   *
   * @param action {@code fix}, {@code discard} or {@code undo}
   */
  public record Edit(
      String action,
      String by,
      Instant at,
      List<Change> changes,
      @JsonProperty("declared_whole") boolean declaredWhole) {}

  /** How a run closed a row, in words. */
  public record Closing(String how, String run, Instant at) {}

  /** One value that a fix replaced. */
  public record Change(String column, @Nullable String from, @Nullable String to) {
    static List<Change> between(
        Map<String, @Nullable String> before, Map<String, @Nullable String> after) {
      return Stream.concat(after.keySet().stream(), before.keySet().stream())
          .distinct()
          .map(column -> new Change(column, before.get(column), after.get(column)))
          .filter(change -> !Objects.equals(change.from(), change.to()))
          .toList();
    }

    /** Reads a row of the history. */
    static List<Change> read(ResultSet edit) throws SQLException {
      String before = edit.getString("old_values");
      return before == null
          ? List.of()
          : between(Json.readRow(before), Json.readRow(edit.getString("new_values")));
    }
  }

  static RowStory read(Session session, ErrorStack stack, ErrorRow row) {
    List<Edit> edits =
        session.list(
            "select action, edited_by, edited_at, old_values, new_values, %s as whole from %s where mapping = ? and error_id = ? order by revision"
                .formatted(EditLog.DECLARES_WHOLE, session.database().work("error_edits")),
            RowStory::edit,
            stack.mapping(),
            row.id());
    if (!row.state().isOpen()) {
      return new RowStory(row, edits, closing(session, stack, row), null, 0, List.of());
    }
    boolean inUnit =
        stack.isWide()
            && session.exists(
                stack.sql(session) + " where id = ? and unit_key is not null", row.id());
    String ofUnit = inUnit ? "o.unit_key = me.unit_key" : Sql.FALSE;
    String others =
        "from %1$s me join %1$s o on %3$s where me.id = %2$d and o.id <> me.id and "
            .formatted(stack.sql(session), row.id(), Sql.or("o.line_key = me.line_key", ofUnit));
    String behind =
        others
            + Sql.and(
                "o.state = 'held'",
                Sql.or(
                    "o.line_key = me.line_key and o.arrival >= me.arrival",
                    Sql.and(ofUnit, "me.state = 'rejected'")));
    String ahead = others + "me.state = 'held' and o.state = 'rejected'";
    String inOrder = "select o.id %s order by o.arrival, o.id limit %d";
    return new RowStory(
        row,
        edits,
        null,
        session.first(inOrder.formatted(ahead, 1), found -> found.getLong(1)).orElse(null),
        session.number("select count(*) " + behind),
        session.list(inOrder.formatted(behind, LONGEST_LINE_SHOWN), found -> found.getLong(1)));
  }

  private static @Nullable Closing closing(Session session, ErrorStack stack, ErrorRow row) {
    if (row.state() == ErrorState.SUPERSEDED) {
      return new Closing("superseded", row.lastRun(), row.changedAt());
    }
    if (row.state() != ErrorState.RESOLVED) {
      return null;
    }
    // The stack does not say which of the two befell a row.
    boolean filtered =
        new StepLog(row.lastRun(), stack.mapping(), stack.step())
            .read(session)
            .filter(step -> step.counts().of(Count.FILTERED) > 0)
            .isPresent();
    return new Closing(filtered ? "loaded or filtered" : "loaded", row.lastRun(), row.changedAt());
  }

  private static Edit edit(ResultSet row) throws SQLException {
    return new Edit(
        row.getString("action"),
        row.getString("edited_by"),
        Objects.requireNonNull(Timestamps.read(row, "edited_at")),
        Change.read(row),
        row.getBoolean("whole"));
  }
}
