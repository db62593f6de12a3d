package io.sluice.core.check;

import io.sluice.core.database.Session;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.plan.Rule;
import io.sluice.core.plan.Texts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The judged rows that need attention: the bad, the filtered, the recycled, those that share a key,
 * and those that the strategy finds notable. All others meet the {@linkplain Match#usual usual
 * verdict} and are never copied, unless their order or their parents matter.
 *
 * <p>Beside its mapped values, a row has the {@link SystemColumn}s of mapped and of judged rows.
 *
 * @param whole whether it holds every row; if not, {@code sl_seq} is {@code sl_row}
 */
public record JudgedRows(PlannedStep load, boolean whole) {
  /** The level of deletes that free a unique value, and so go before all else. */
  public static final int EARLY = -1;

  /** The level of deletes that wait for the rows that refer to them. */
  public static final int LATE = Integer.MAX_VALUE;

  /** Rows with the same verdict and level. */
  public record Group(Verdict verdict, int level, boolean recycled, long rows) {}

  public WorkTable table() {
    return load.table("delta");
  }

  /** That a row of it is yet to be written, within the range. */
  public String within(Range range) {
    return range.equals(Range.ALL) ? SystemColumn.SEQ.isSet() : range.holds(SystemColumn.SEQ.sql());
  }

  /** That the row whose number a column has is written within the range. */
  public String hasRow(String column, Range range) {
    return whole
        ? "%s in (select sl_row from %s where %s)".formatted(column, table(), within(range))
        : Sql.and(column + " is not null", range.holds(column));
  }

  /** The positions of the rows yet to be written. */
  public Range positions(Session session, Extract extract) {
    return whole
        ? session
            .first(
                "select coalesce(min(sl_seq), 1), coalesce(max(sl_seq), 0) from " + table(),
                row -> new Range(row.getLong(1), row.getLong(2)))
            .orElseThrow()
        : extract.rows();
  }

  /** Counts the rows within the range, those that it leaves out included. */
  public List<Group> groups(Session session, Extract extract, Range range, Verdict usual) {
    // The substr cuts nothing. It gives the letter a type that MariaDB can group in memory.
    List<Group> groups =
        new ArrayList<>(
            session.list(
                """
                select sl_verdict, sl_level, sl_recycled, count(*) from (
                  select substr(%s, 1, 1) as sl_verdict, sl_level, case when sl_error_id is null then 0 else 1 end as sl_recycled
                  from %s where %s) verdicts
                group by sl_verdict, sl_level, sl_recycled"""
                    .formatted(Verdict.OF_ROW, table(), within(range)),
                row ->
                    new Group(
                        Verdict.of(row.getString(1)),
                        row.getInt(2),
                        row.getInt(3) == 1,
                        row.getLong(4))));
    if (!whole) {
      long all =
          range.equals(Range.ALL)
              ? extract.read() + extract.recycled()
              : session.number(
                  "select count(*) from %s where %s"
                      .formatted(StagedRows.ordered(load), range.holds(SystemColumn.ROW.sql())));
      long others = all - groups.stream().mapToLong(Group::rows).sum();
      if (others != 0) {
        groups.add(new Group(usual, 0, false, others));
      }
    }
    return groups;
  }

  public static Counts counts(List<Group> groups) {
    Counts counts = Counts.NONE;
    for (Group group : groups) {
      counts =
          counts
              .plus(group.recycled() ? Count.RECYCLED : Count.READ, group.rows())
              .plus(group.verdict().count(), group.rows());
    }
    return counts;
  }

  /** Sets columns in the rows whose numbers a query gives as {@code sl_hit}. */
  public long update(Session session, Map<String, String> assignments, String hits) {
    return session.execute(
        load.syntax()
            .update(table().toString(), assignments, "(" + hits + ")", "t.sl_row = s.sl_hit"));
  }

  /**
   * Gives a rule's reason to the rows that a query names as {@code sl_hit}, unless they have it.
   */
  public long reject(Session session, Rule rule, String hits) {
    Texts texts = load.texts();
    Map<String, String> assignments = new LinkedHashMap<>();
    assignments.put(
        SystemColumn.REASONS.sql(), texts.concat(SystemColumn.REASONS.sql(), rule.reason(texts)));
    assignments.put(
        SystemColumn.FAULTS.sql(),
        texts.concat(SystemColumn.FAULTS.sql(), texts.literal(rule.mark())));
    return session.execute(
        load.syntax()
            .update(
                table().toString(),
                assignments,
                "(" + hits + ")",
                Sql.and("t.sl_row = s.sl_hit", Sql.not(rule.isMarked()))));
  }

  /**
   * Takes a rule's reason from the rows that have it, unless a query names them as {@code sl_hit}.
   */
  public long acquit(Session session, Rule rule, String stillGuilty) {
    Texts texts = load.texts();
    Map<String, String> assignments = new LinkedHashMap<>();
    assignments.put(
        SystemColumn.REASONS.sql(),
        "nullif(replace(sl_reasons, %s, ''), '')".formatted(rule.reason(texts)));
    assignments.put(
        SystemColumn.FAULTS.sql(),
        "nullif(replace(sl_faults, %s, ''), '')".formatted(texts.literal(rule.mark())));
    return update(
        session,
        assignments,
        """
        select sl_row as sl_hit from %s d left join (%s) guilty on guilty.sl_hit = d.sl_row
        where guilty.sl_hit is null and sl_fate is null and %s and %s > 0"""
            .formatted(
                table(),
                stillGuilty,
                rule.isMarked(),
                texts.dialect().syntax().position(rule.reason(texts), "sl_reasons")));
  }

  /** The query that names the rows that meet a condition. */
  public String hits(String condition) {
    return "select sl_row as sl_hit from %s where %s".formatted(table(), condition);
  }
}
