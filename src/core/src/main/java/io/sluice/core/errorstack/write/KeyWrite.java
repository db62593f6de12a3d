package io.sluice.core.errorstack.write;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.Batches;
import io.sluice.core.errorstack.BroughtKeys;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.Chunk;

/**
 * Notes a chunk's keys among the {@link BroughtKeys}, while open rows may yet turn out to have
 * them. A large load pays for that only while a row that an earlier run left open has no key at
 * all. Among the rows of one large load, a steward decides.
 */
record KeyWrite(JudgedRows delta, Extract extract, ErrorStack stack) {
  /** The keys of so few rows cost next to nothing. */
  private static final long ALWAYS_NOTED = 10_000;

  /**
   * Comes after the stack's rows have been written.
   *
   * @param stored how many new rows the chunk has added to the stack
   * @param lastId the id before the first of them
   */
  void write(Session session, Chunk chunk, long stored, long lastId) {
    PlannedStep load = delta.load();
    if (load.plan().keys().isEmpty() || !load.strategy().hasErrorStack()) {
      return;
    }
    BroughtKeys brought = new BroughtKeys(stack, load.plan().keys().names());
    String open = stack.open(session, Sql.TRUE);
    if (!session.exists(open)) {
      brought.prune(session, Long.MAX_VALUE);
      return;
    }
    long oldest = new Batches(stack).oldest(session);
    // Pruned first: where the same rows are bad every night, no key is then left to be updated.
    if (chunk.last()) {
      brought.prune(session, oldest);
    }
    // A delete leaves no target row behind by which an older row could be doubted.
    String earlier = load.step().deleteWhen() == null ? "batch < " + extract.batch() : Sql.TRUE;
    if (extract.read() + extract.recycled() <= ALWAYS_NOTED
        || session.exists(open + " and row_key is null and " + earlier)) {
      brought.add(
          session,
          "select sl_key, max(sl_newer_than) as sl_newer_than from (%s) b where sl_key is not null and sl_newer_than >= %d group by sl_key"
              .formatted(
                  newRows(chunk, stored, lastId) + "\nunion all\n" + loadedOpenRows(session, chunk),
                  oldest));
    } else {
      BroughtKeys.addUnknown(session, stack, lastId + stored);
    }
  }

  /** A row that waits in line behind older ones overtakes none of them. */
  private String newRows(Chunk chunk, long stored, long lastId) {
    PlannedStep load = delta.load();
    String storedBefore =
        stored == 0
            ? "0"
            : "count(case when d.sl_bad then 1 end) over (order by m.sl_row rows between unbounded preceding and 1 preceding)";
    return """
        select %s as sl_key, %d + %s as sl_newer_than
        from (select sl_row, %s as sl_key from %s m where sl_error_id is null and %s) m
        left join (select sl_row, %s as sl_bad, %s as sl_dropped from %s) d on d.sl_row = m.sl_row"""
        .formatted(
            Sql.when(
                Sql.not(Sql.or("d.sl_dropped", load.hasSemanticKey() ? "d.sl_bad" : Sql.FALSE)),
                "m.sl_key"),
            lastId,
            storedBefore,
            load.plan().keys().rowKey(),
            new MappedRows(load).relation(),
            delta.hasRow("m.sl_row", chunk.rows()),
            Verdict.isBad(),
            Verdict.isAny(Verdict.FILTERED),
            delta.table());
  }

  private String loadedOpenRows(Session session, Chunk chunk) {
    return "select d.sl_key, e.arrival - 1 from (select sl_key, sl_error_id from %s where %s) d join %s e on e.id = d.sl_error_id"
        .formatted(
            delta.table(),
            Sql.and(
                "sl_error_id is not null",
                delta.within(chunk.rows()),
                Verdict.isAny(Verdict.INSERT, Verdict.UPDATE, Verdict.UNCHANGED, Verdict.DELETE)),
            stack.sql(session));
  }
}
