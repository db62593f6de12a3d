package io.sluice.core.plan;

import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A user's expression under each set of parameter values with which the step's rows were read.
 *
 * @param present under the run's own values
 * @param earlier under others, each with the batches of open rows that have them
 */
record Variants(SqlText present, List<Earlier> earlier) {
  /** The staging column that has an open row's batch. */
  static final String BATCH = "sl_batch";

  record Earlier(SqlText sql, List<Long> batches) {}

  /** The present one, then the earlier ones. */
  List<SqlText> all() {
    return Stream.concat(Stream.of(present), earlier.stream().map(Earlier::sql)).toList();
  }

  /** SQL that gives each row what its own variant is turned into. */
  String choose(Function<SqlText, String> use) {
    String otherwise = use.apply(present);
    if (earlier.isEmpty()) {
      return otherwise;
    }
    StringBuilder sql = new StringBuilder("(case");
    for (Earlier variant : earlier) {
      sql.append(
          " when %s in (%s) then (%s)"
              .formatted(
                  BATCH,
                  Sql.list(variant.batches().stream().map(String::valueOf).toList()),
                  use.apply(variant.sql())));
    }
    return sql.append(" else (").append(otherwise).append(") end)").toString();
  }
}
