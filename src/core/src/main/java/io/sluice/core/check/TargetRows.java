package io.sluice.core.check;

import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.List;

/** Joins to the target that give each row of the step at most one target row. */
public record TargetRows(PlannedStep load) {

  /**
   * The join, which adds {@code columns}, and {@code alias.sl_rows}: how many target rows match.
   *
   * @param parts SQL over the target's columns, equal to {@code values} in a match
   * @param columns SQL over the target's columns, each with its {@code as}
   * @param rows the relation that has the values; read again only if matches may be several
   */
  public String join(
      String alias,
      List<String> parts,
      String predicate,
      boolean unique,
      List<String> columns,
      List<String> values,
      String rows) {
    List<String> matched = Sql.numbered(alias + "_", parts.size());
    List<String> selected = new ArrayList<>(Sql.named(parts, matched));
    selected.addAll(columns);
    String target = load.target() + " " + load.checks().layers().alias();
    String query =
        "select %s, 1 as sl_rows from %s where %s".formatted(Sql.list(selected), target, predicate);
    if (!unique) {
      query =
          """
          select * from (
            select %1$s, count(*) over (partition by %2$s) as sl_rows, row_number() over (partition by %2$s) as sl_nth
            from %3$s
            where %4$s and (%2$s) in (select %5$s from %6$s r)) numbered
          where sl_nth = 1"""
              .formatted(
                  Sql.list(selected), Sql.list(parts), target, predicate, Sql.list(values), rows);
    }
    return "left join (%s) %s on %s".formatted(query, alias, Sql.equal(matched, values));
  }

  /** That the join with this alias has found a row. */
  public static String found(String alias) {
    return alias + "_0 is not null";
  }
}
