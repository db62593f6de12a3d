package io.sluice.core.plan;

import io.sluice.core.sql.Sql;
import java.util.List;

/**
 * How a version stands to the others of its key, as SQL over the table's columns. An interval is
 * half-open, and a null leaves its side open.
 *
 * @param key quoted, as are the times
 */
record Intervals(List<String> key, String from, String to) {
  /** That it holds for some time. No other version counts. */
  String lasts() {
    return Sql.not(from + " >= " + to);
  }

  String hasNext() {
    return "(lead(1) over (%s) is not null)".formatted(order());
  }

  String nextStart() {
    return "lead(%s) over (%s)".formatted(from, order());
  }

  /** The latest end among those that start before it. */
  String reach() {
    return "max(%s)%s".formatted(to, earlier());
  }

  /** That one of those has no end. */
  String reachesOn() {
    return "(max(case when %s is null then 1 else 0 end)%s = 1)".formatted(to, earlier());
  }

  private String earlier() {
    return " over (%s rows between unbounded preceding and 1 preceding)".formatted(order());
  }

  private String order() {
    return "partition by %s order by case when %s then 0 else 1 end, case when %3$s is null then 0 else 1 end, %3$s, %4$s"
        .formatted(Sql.list(key), lasts(), from, to);
  }
}
