package io.sluice.core.target;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import java.util.List;

/**
 * The rows of a chunk that are written together.
 *
 * @param verdicts one of {@link Statements#passes}
 * @param rows how many there are
 */
public record Pass(List<Verdict> verdicts, int level, Range range, long rows) {
  /** All rows with a verdict that wait for no other. */
  public static Pass of(Verdict verdict) {
    return new Pass(List.of(verdict), 0, Range.ALL, 0);
  }

  /** The verdict, where the strategy writes each by itself. */
  public Verdict verdict() {
    return verdicts.get(0);
  }

  /** That a row of the delta belongs to it. */
  public String holds(JudgedRows delta) {
    return Sql.and(
        Verdict.isAny(verdicts.toArray(Verdict[]::new)),
        SystemColumn.LEVEL + " = " + level,
        delta.within(range));
  }

  Pass within(Range part, long partsRows) {
    return new Pass(verdicts, level, part, partsRows);
  }
}
