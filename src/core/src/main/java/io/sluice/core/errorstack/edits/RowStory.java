package io.sluice.core.errorstack.edits;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.Timestamps;
import io.sluice.core.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row with what happened to it, and its place among the rows that share its semantic key or unit.
 *
 * @param edits the oldest first
 * @param waitsFor the rejected row at the head of a held row's line, or the first in its unit
 * @param holdsBack how many held rows wait behind it
 * @param nextInLine the first of those
 */
public record RowStory(
    ErrorRow row,
    List<Edit> edits,
    @Nullable Long waitsFor,
    long holdsBack,
    List<Long> nextInLine) {
  private static final int LONGEST_LINE_SHOWN = 20;

  /**
   * A fix or a discard.
   *
   * @param action {@code fix} or {@code discard}
   */
  public record Edit(String action, String by, Instant at, List<Change> changes) {}

  /** One value that a fix replaced. */
  public record Change(String column, @Nullable String from, @Nullable String to) {}

  static RowStory read(Session session, ErrorStack stack, ErrorRow row) {
    List<Edit> edits =
        session.list(
            "select action, edited_by, edited_at, old_values, new_values from %s where mapping = ? and error_id = ? order by edited_at, revision"
                .formatted(session.database().work("error_edits")),
            RowStory::edit,
            stack.mapping(),
            row.id());
    if (!row.state().isOpen()) {
      return new RowStory(row, edits, null, 0, List.of());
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
        session.first(inOrder.formatted(ahead, 1), found -> found.getLong(1)).orElse(null),
        session.number("select count(*) " + behind),
        session.list(inOrder.formatted(behind, LONGEST_LINE_SHOWN), found -> found.getLong(1)));
  }

  private static Edit edit(ResultSet row) throws SQLException {
    List<Change> changes = new ArrayList<>();
    String oldValues = row.getString("old_values");
    if (oldValues != null) {
      Map<String, @Nullable String> before = Json.readRow(oldValues);
      Json.readRow(row.getString("new_values"))
          .forEach(
              (column, value) -> {
                if (!Objects.equals(before.get(column), value)) {
                  changes.add(new Change(column, before.get(column), value));
                }
              });
    }
    return new Edit(
        row.getString("action"),
        row.getString("edited_by"),
        Objects.requireNonNull(Timestamps.read(row, "edited_at")),
        List.copyOf(changes));
  }
}
