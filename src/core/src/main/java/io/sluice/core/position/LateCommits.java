package io.sluice.core.position;

import io.sluice.core.database.Commits;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.step.PlannedStep;
import java.util.Optional;

/**
 * A source table in which the rows that were committed since an earlier read can be told.
 *
 * @param dialect the source's
 * @param column the watermark's
 */
record LateCommits(
    Dialect dialect,
    Commits commits,
    TableName table,
    TableColumn column,
    Commits.Horizon horizon) {

  /**
   * The query for the rows from a value on, those with a null, and those written since an earlier
   * horizon. Empty if that says nothing about the table as it is now.
   */
  Optional<String> query(PlannedStep load, Commits.Horizon since, String from) {
    String rows = dialect.syntax().table(table);
    String value = dialect.syntax().quote(column.name());
    String start = dialect.conversions().literal(from, column.type());
    // A union, because a subquery under an `or` may be run for each row.
    return commits
        .writtenSince(since, horizon)
        .map(
            written ->
                """
                select * from %1$s where %2$s < %3$s and %4$s
                union all select * from %1$s where %2$s >= %3$s or %2$s is null"""
                    .formatted(rows, value, start, wanted(load, rows, value, start, written)));
  }

  private static String wanted(
      PlannedStep load, String rows, String value, String start, String written) {
    String lateValues =
        "select %1$s from %2$s where %1$s < %3$s and %4$s".formatted(value, rows, start, written);
    if (load.strategy().doublesRepeatedRows()) {
      // Only among all rows with its value does it show whether a row is new, or has changed.
      return "%s in (%s)".formatted(value, lateValues);
    }
    // In a log of changes, the later changes of a key must follow a late one again.
    return load.lastWins() ? "%s >= (%s order by 1 limit 1)".formatted(value, lateValues) : written;
  }
}
