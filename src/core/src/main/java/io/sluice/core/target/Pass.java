package io.sluice.core.target;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import java.util.Comparator;

/**
 * One statement's worth of a chunk: its rows with one verdict and level.
 *
 * @param rows how many there are
 */
public record Pass(Verdict verdict, int level, Range range, long rows) {

  /** By level; within one, deletes go before updates, and updates before inserts. */
  static final Comparator<Pass> ORDER =
      Comparator.comparingInt(Pass::level).thenComparing(Pass::verdict);

  /** That a row of the delta belongs to it. */
  String holds(JudgedRows delta) {
    return Sql.and(Verdict.isAny(verdict), "sl_level = " + level, delta.within(range));
  }
}
