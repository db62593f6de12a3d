package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Texts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import java.util.Map;
import java.util.Optional;

/**
 * Settles the rows that follow one another under one key: which are held behind a bad row, and
 * which are superseded by a later valid one.
 *
 * @param blockers the open rows of the error stack that the run does not take up, if they hold any
 */
record KeyQueues(JudgedRows delta, Optional<String> blockers) {
  private static final String IN_LINE = SystemColumn.ASIDE.isNull();
  private static final String WAITING = IN_LINE + " and " + SystemColumn.FATE + " is null";

  /** Rejects the rows with one key that tie in the order, so that none of them is the last. */
  void rejectTies(Session session, Checks.Unique key) {
    Texts texts = delta.load().texts();
    delta.reject(
        session,
        key.rule()
            .where(
                Sql.FALSE,
                texts.concat(
                    key.rule().message(),
                    texts.literal(", and order_by does not tell which is later"))),
        """
        select sl_row as sl_hit from (
          select sl_row, count(*) over (partition by sl_key, sl_rank) as sl_tied from %s where %s) ties
        where sl_tied > 1"""
            .formatted(delta.table(), key.twinned()));
  }

  /** Decides anew, from the faults that the rows have by now. */
  void settle(Session session, Optional<Checks.Unique> twinnedKey) {
    // A row that waits for its unit stays held, unless a later one with its key loads.
    boolean units = delta.load().unit().isPresent();
    session.execute(
        "update %s set sl_fate = %s where sl_fate is not null"
            .formatted(
                delta.table(), units ? Sql.when(HeldUnits.WAITS, Verdict.HELD.sql()) : "null"));
    if (delta.load().hasSemanticKey()) {
      hold(session);
    }
    twinnedKey.ifPresent(
        key ->
            decide(
                session,
                Verdict.SUPERSEDED,
                """
                select sl_row as sl_hit from (
                  select sl_row, sl_rank, max(case when %s then sl_rank end) over (partition by sl_key) as sl_winner
                  from %s where %s and %s) line
                where sl_rank < sl_winner"""
                    .formatted(
                        Sql.and(
                            SystemColumn.FAULTS.isNull(),
                            units ? SystemColumn.FATE.isNull() : Sql.TRUE),
                        delta.table(),
                        key.twinned(),
                        units ? Sql.or(WAITING, HeldUnits.WAITS) : WAITING)));
  }

  private void hold(Session session) {
    if (blockers.isPresent()) {
      holdBehindOpenRows(session, SystemColumn.LINE_KEY.sql(), "line_key");
      holdBehindOpenRows(session, SystemColumn.KEY.sql(), "row_key");
    }
    // Rows with one update key may differ in their semantic key, and pass the hold on to its line.
    do {
      holdBehind(session, SystemColumn.LINE_KEY.sql());
    } while (holdBehind(session, SystemColumn.KEY.sql()) > 0);
  }

  private void holdBehindOpenRows(Session session, String key, String storedKey) {
    decide(
        session,
        Verdict.HELD,
        "select sl_row as sl_hit from %s d where %s and d.%s in (select e.%s from %s e)"
            .formatted(delta.table(), WAITING, key, storedKey, blockers.orElseThrow()));
  }

  private long holdBehind(Session session, String key) {
    return decide(
        session,
        Verdict.HELD,
        """
        select sl_row as sl_hit from %1$s d join (
          select %2$s as sl_shared, min(sl_rank) as sl_first from %1$s
          where %3$s and (sl_faults is not null or sl_fate is not null) group by %2$s) blocked
        on d.%2$s = sl_shared and d.sl_rank > sl_first
        where %4$s"""
            .formatted(delta.table(), key, IN_LINE, WAITING));
  }

  private long decide(Session session, Verdict fate, String hits) {
    return delta.update(session, Map.of(SystemColumn.FATE.sql(), fate.sql()), hits);
  }
}
