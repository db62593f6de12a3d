package io.sluice.core.errorstack.edits;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.ledger.Timestamps;
import io.sluice.core.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * How many rows a selection has.
 *
 * @param seen changes when one of them does, or a row joins or leaves them
 */
public record Extent(long rows, long malformed, String seen) {
  /** Ids and revisions tell which rows these are, and the time that one has been edited in. */
  private static final class Tally {
    long rows;
    long malformed;
    long ids;
    long revisions;
    Instant changed = Instant.EPOCH;

    void add(long moreRows, long moreMalformed, long moreIds, long moreRevisions, Instant time) {
      rows += moreRows;
      malformed += moreMalformed;
      ids += moreIds;
      revisions += moreRevisions;
      changed = time.isAfter(changed) ? time : changed;
    }
  }

  static Extent of(Stacks stacks, Selection selection) {
    Tally tally = new Tally();
    if (selection.where().isEmpty()) {
      stacks.holding(selection).forEach(stack -> count(stacks.session(), stack, selection, tally));
    } else {
      stacks.forEach(
          selection,
          0,
          Long.MAX_VALUE,
          row ->
              tally.add(
                  1, row.malformed() == null ? 0 : 1, row.id(), row.revision(), row.changedAt()));
    }
    String print = "%d %d %d %s".formatted(tally.rows, tally.ids, tally.revisions, tally.changed);
    return new Extent(tally.rows, tally.malformed, Digests.shortHash(print, 16));
  }

  private static void count(Session session, ErrorStack stack, Selection selection, Tally tally) {
    Syntax syntax = session.dialect().syntax();
    List<String> conditions = new ArrayList<>(selection.conditions(syntax));
    conditions.add(
        "state in (%s)"
            .formatted(
                Sql.list(selection.states().stream().map(s -> syntax.text(s.label())).toList())));
    session.forEach(
        "select checks, count(*), count(malformed), sum(id), sum(revision), max(changed_at) as changed from %s where %s group by checks"
            .formatted(stack.sql(session), String.join(" and ", conditions)),
        row -> {
          if (selection.matches(Reason.listOf(row.getString(1)))) {
            tally.add(
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                Objects.requireNonNull(Timestamps.read(row, "changed")));
          }
        });
  }
}
