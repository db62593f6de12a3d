package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Range;
import io.sluice.core.step.WorkTable;
import java.util.Map;

/**
 * Gives the rows of a unit one place in the order of writing, so that no commit falls between them.
 */
public record UnitPlaces(JudgedRows delta) {

  /**
   * Units whose rows lie between each other's share a place. A place is as wide as its rows are
   * many, up to a whole chunk, so chunks stay about as large as they would be.
   *
   * @param keepsOrder whether rows depend on earlier ones, and so may not move up to their unit
   */
  void join(Session session, boolean keepsOrder) {
    String ofUnit =
        "case when sl_unit is null then sl_seq else %s(sl_seq) over (partition by sl_unit) end";
    WorkTable parts = delta.load().table("parts");
    // The early deletes all belong to the first chunk, and so do their units.
    parts.fill(
        session,
        """
        select sl_row, count(case when sl_reach <= sl_start then 1 end)
          over (order by sl_start desc) as sl_part
        from (
          select sl_row, sl_start, greatest(max(sl_end) over (order by sl_start),
            coalesce(max(case when sl_level = %d then sl_end end) over (), sl_start)) as sl_reach
          from (select sl_row, sl_level, %s as sl_start, %s as sl_end from %s where sl_seq is not null) spans) reaches"""
            .formatted(
                JudgedRows.EARLY,
                keepsOrder ? SystemColumn.SEQ.sql() : ofUnit.formatted("min"),
                ofUnit.formatted(keepsOrder ? "max" : "min"),
                delta.table()));
    delta.update(
        session,
        Map.of(SystemColumn.SEQ.sql(), "s.sl_place"),
        """
        select sl_row as sl_hit, sl_place from %1$s p join (
          select sl_part, sum(least(count(*), %2$d)) over (order by sl_part desc) as sl_place from %1$s group by sl_part) places
        on places.sl_part = p.sl_part"""
            .formatted(parts, delta.load().step().recovery().commitEvery()));
  }

  /**
   * Gives each row that is yet to be written a place of its own, so that it alone can be blamed.
   */
  public void part(Session session, Range remaining) {
    delta.update(
        session,
        Map.of(SystemColumn.SEQ.sql(), "s.sl_place"),
        "select sl_row as sl_hit, %d + row_number() over (order by sl_seq, sl_level, sl_row) as sl_place from %s where %s"
            .formatted(remaining.first() - 1, delta.table(), delta.within(remaining)));
  }
}
