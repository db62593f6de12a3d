package io.sluice.core.errorstack.edits;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.Timestamps;
import java.time.Instant;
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
    for (ErrorStack stack : stacks.holding(selection)) {
      if (!count(stacks.session(), stack, selection, tally)) {
        new RowScan(stacks.session(), List.of(stack), selection, 0, Long.MAX_VALUE)
            .forEach(
                Long.MAX_VALUE,
                row ->
                    tally.add(
                        1,
                        row.malformed() == null ? 0 : 1,
                        row.id(),
                        row.revision(),
                        row.changedAt()));
      }
    }
    if (tally.rows == 0) {
      stacks.refuseUnknownColumns(selection, 0);
    }
    String print = "%d %d %d %s".formatted(tally.rows, tally.ids, tally.revisions, tally.changed);
    return new Extent(tally.rows, tally.malformed, Digests.shortHash(print, 16));
  }

  /** Counts in SQL, or returns false if that cannot be sure of some row. */
  private static boolean count(
      Session session, ErrorStack stack, Selection selection, Tally tally) {
    RowSearch search = RowSearch.of(session, stack, selection);
    return session
        .first(
            "select count(*), count(case when %s then 1 end), count(malformed), sum(id), sum(revision), max(changed_at) as changed from %s where %s"
                .formatted(
                    search.isCertain(), stack.sql(session), search.among(selection.states())),
            row -> {
              long rows = row.getLong(1);
              boolean sure = rows == row.getLong(2);
              if (sure && rows > 0) {
                tally.add(
                    rows,
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5),
                    Objects.requireNonNull(Timestamps.read(row, "changed")));
              }
              return sure;
            })
        .orElseThrow();
  }
}
