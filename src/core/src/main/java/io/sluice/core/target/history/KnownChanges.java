package io.sluice.core.target.history;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Judges rows by the other changes of their keys: those in the load, and those that the history has
 * accepted before.
 */
record KnownChanges(Session session, VersionTable table, JudgedRows delta) {
  /**
   * The level of the rows that need their key's {@link Timeline}. The others just follow its last
   * version.
   */
  static final int LATE = 1;

  /** Finds what the history knows of each row's key, and rejects the rows that contradict it. */
  void settle() {
    findKnown();
    if (!table.overwritten().isEmpty()) {
      delta.update(
          session,
          Map.of(SystemColumn.ACTION.sql(), Verdict.UNCHANGED.sql()),
          hits(
              "sl_action = 'U' and not sl_differs and (sl_last_start > sl_at or sl_next_seen < sl_to or (sl_to is null and sl_next_seen is not null))"));
    }
    if (!table.load().lastWins()) {
      acquitCopies();
      reject(
          Sql.and(
              // Before a member's first real row there is nothing to contradict.
              Sql.not(
                  Sql.or(
                      new Members(session, table).has("v"),
                      new FirstRows(session, table).is("> v.sl_at"))),
              "sl_faults is null and ((sl_action in ('U', 'D') and (sl_from = sl_at or sl_now in (%s, %s))) or (sl_now = %s and not sl_delete))"
                  .formatted(Marks.SEEN, Marks.EXTRACTED, Marks.DELETED)),
          "%s already has another row for this key and time. Change the time, or set 'duplicates: last' to let a later row correct it"
              .formatted(table.shape().name()));
    }
  }

  /** Rejects the rows {@code v} that meet a condition. */
  void reject(String condition, String message) {
    delta.reject(
        session,
        key().rule().where(Sql.FALSE, table.load().texts().literal(message)),
        hits(Sql.and(SystemColumn.ASIDE.isNull(), condition)));
  }

  /** Sets the late rows apart, and says whether there are any. */
  boolean conclude() {
    String accepted = table.changes(delta, VersionTable.isAccepted());
    String isLate =
        Sql.or(
            "sl_known is not null",
            "sl_to is not null",
            "sl_from = sl_at",
            "several.sl_rows is not null",
            new Members(session, table).has("c"),
            table.load().deletesMissing() ? SystemColumn.ERROR_ID.isSet() : Sql.FALSE);
    long late =
        delta.update(
            session,
            Map.of(SystemColumn.LEVEL.sql(), Integer.toString(LATE)),
            """
        select c.sl_row as sl_hit from %1$s c left join %2$s k on sl_known = c.sl_row
        left join (select %3$s, count(*) as sl_rows from %1$s c group by %3$s having count(*) > 1) several on %4$s where %5$s"""
                .formatted(
                    accepted,
                    known(),
                    Sql.list(table.key()),
                    table.sameKey("several", "c"),
                    isLate));
    if (late > 0) {
      countAgainstEachOther();
    }
    return late > 0;
  }

  /**
   * Leaves a row for each change whose key has a mark from its time on, or a version that it does
   * not simply follow.
   */
  private void findKnown() {
    List<String> known = new ArrayList<>();
    known.add(
        "select c.sl_row, c.sl_at, v.sl_from as sl_marked, 'V' as sl_kind from %s c join %s v on %s"
            .formatted(
                table.changes(delta, "sl_from is null or sl_to is not null"),
                table.versions(),
                table.sameKey("v", "c")));
    new Marks(session, table)
        .since(table.changes(delta, Sql.TRUE))
        .ifPresent(
            marks ->
                known.add("select sl_row, sl_at, sl_marked, sl_kind from %s k".formatted(marks)));
    known()
        .fill(
            session,
            """
        select sl_row as sl_known, max(case when sl_kind <> 'V' and sl_marked = sl_at then sl_kind end) as sl_now,
          min(case when sl_kind in (%s, %s) and sl_marked > sl_at then sl_marked end) as sl_next_seen,
          max(case when sl_kind = 'V' then sl_marked end) as sl_last_start
        from (%s) k group by sl_row"""
                .formatted(Marks.SEEN, Marks.EXTRACTED, String.join("\nunion all\n", known)));
  }

  /** Rows with one key and time are duplicates only if they differ. */
  private void acquitCopies() {
    String twins = "(select * from %s where %s)".formatted(delta.table(), key().twinned());
    if (!session.exists(twins + " twins")) {
      return;
    }
    Conversions conversions = table.load().conversions();
    String differ =
        Sql.or(
            "a.sl_delete <> b.sl_delete",
            conversions.differ("a.sl_faults", "b.sl_faults", conversions.text()),
            Sql.and(
                "not a.sl_delete",
                table.differ(
                    compared(),
                    column -> "a." + table.brought(column),
                    column -> "b." + table.brought(column))));
    delta.acquit(
        session,
        key().rule(),
        """
        select sl_row as sl_hit from %1$s t where sl_key in (
          select a.sl_key from %1$s a join (select sl_key, min(sl_row) as sl_first from %1$s t group by sl_key) f on f.sl_key = a.sl_key
          join %1$s b on b.sl_row = f.sl_first where %2$s)"""
            .formatted(twins, differ));
  }

  /**
   * A row counts as what it does to the row before it, as it would if each came in a run of its
   * own.
   */
  private void countAgainstEachOther() {
    String window =
        " over (partition by %s, sl_from order by sl_at, sl_row)".formatted(Sql.list(table.key()));
    List<String> before =
        new ArrayList<>(List.of("lag(sl_delete)" + window + " as sl_was_deleted"));
    compared()
        .forEach(
            column ->
                before.add(
                    "lag(%s)%s as %s"
                        .formatted(
                            table.brought(column.column()), window, table.held(column.column()))));
    delta.update(
        session,
        Map.of(SystemColumn.ACTION.sql(), "s.sl_does"),
        """
        select sl_row as sl_hit, %s as sl_does from (select c.*, %s from %s c) c left join %s k on sl_known = c.sl_row
        where sl_was_deleted is not null and %s"""
            .formatted(
                Verdict.against(
                    "not sl_was_deleted",
                    table.differ(compared(), table::brought, table::held),
                    table.load().conversions()),
                Sql.list(before),
                table.changes(delta, Sql.and(VersionTable.isAccepted(), "sl_level = " + LATE)),
                known(),
                Sql.not(
                    "sl_from = sl_at or sl_now in (%s, %s) or (sl_now = %s and sl_from is not null)"
                        .formatted(Marks.SEEN, Marks.DELETED, Marks.EXTRACTED))));
  }

  private List<MappedColumn> compared() {
    return Stream.concat(table.tracked().stream(), table.overwritten().stream()).toList();
  }

  private String hits(String condition) {
    return "select v.sl_row as sl_hit from %s v left join %s k on sl_known = v.sl_row%s where %s"
        .formatted(
            table.changes(delta, Sql.TRUE),
            known(),
            new FirstRows(session, table).join("v"),
            condition);
  }

  private Checks.Unique key() {
    return table.load().checks().uniques().stream()
        .filter(Checks.Unique::updateKey)
        .findFirst()
        .orElseThrow();
  }

  private WorkTable known() {
    return table.load().table("known");
  }
}
