package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.mapping.Duplicates;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Range;
import io.sluice.core.step.PlannedStep;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What can be trusted in a line with a separator too many or too few: its first fields, as far as
 * they are ones that identify it. All others may have shifted.
 */
public record MalformedRows(PlannedStep load) {
  /** Whether a key column's value can be trusted. */
  public boolean hasSound(MappedColumn keyColumn) {
    return keyColumn.direct() && keyColumn.inputs().get(0) < leading(keyInputs());
  }

  /**
   * Under {@code duplicates: last}, a later valid row with its key supersedes one like any bad row.
   */
  void supersedeEarlier(Session session, JudgedRows delta) {
    if (load.step().duplicates() != Duplicates.LAST || load.hasSemanticKey()) {
      return;
    }
    Set<Integer> placing = keyInputs();
    load.orderColumns().forEach(name -> placing.add(load.plan().input().names().indexOf(name)));
    if (leading(placing) < placing.size()
        || !session.exists(delta.table() + " where " + load.transform().isMalformed())) {
      return;
    }
    String rows =
        "(select sl_row, sl_rank, sl_malformed, coalesce(sl_batch, 0) as sl_run, %s as sl_source_key from %s s)"
            .formatted(load.keys().sourceKey(), StagedRows.ranked(load, Range.ALL));
    delta.update(
        session,
        Map.of("sl_fate", Verdict.SUPERSEDED.sql()),
        """
        select bad.sl_row as sl_hit from %1$s bad join (
          select sl_run, sl_source_key, max(sl_rank) as sl_last from %1$s r
          left join (select sl_row as sl_other from %2$s where sl_aside is not null or sl_faults is not null%3$s) d on sl_other = r.sl_row
          where sl_other is null and sl_source_key in (select sl_source_key from %1$s k where sl_malformed is not null)
          group by sl_run, sl_source_key) good
        on good.sl_run = bad.sl_run and good.sl_source_key = bad.sl_source_key and good.sl_last > bad.sl_rank
        where bad.sl_malformed is not null"""
            .formatted(
                rows, delta.table(), load.unit().isPresent() ? " or " + HeldUnits.WAITS : ""));
  }

  private Set<Integer> keyInputs() {
    Set<Integer> inputs = new HashSet<>();
    load.keys().columns().forEach(column -> inputs.addAll(column.inputs()));
    return inputs;
  }

  /** How many of a line's first fields are among these columns. A flow keeps only sound ones. */
  private int leading(Set<Integer> columns) {
    return load.plan().transform().takesBadRows()
        ? Integer.MAX_VALUE
        : (int) IntStream.iterate(0, columns::contains, column -> column + 1).count();
  }
}
