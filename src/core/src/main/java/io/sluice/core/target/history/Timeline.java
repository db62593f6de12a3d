package io.sluice.core.target.history;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Missing;
import io.sluice.core.database.Session;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;

/**
 * Works out the versions that some keys have once a set of changes is among all that is known of
 * them. It reads the history as it stands, so any part of the changes can be applied at any time.
 *
 * <p>A change holds from its time until the next time of which anything is known. There, the key
 * goes back to what it was before the change came.
 */
record Timeline(Session session, VersionTable table, JudgedRows delta) {
  /** The changes. {@code sl_told} is false for a key that a full extract merely lacks. */
  WorkTable changes() {
    return table.load().table("changes");
  }

  /** Their keys' versions as they were, from the first change on. */
  WorkTable before() {
    return table.load().table("before");
  }

  /**
   * Each time that matters to a key, with how it stood then. {@code sl_row} names a change at that
   * time, {@code sl_starts} says that a version started there, and {@code sl_turns} that it stood
   * otherwise before.
   */
  WorkTable points() {
    return table.load().table("points");
  }

  /**
   * The intervals between the turns. {@code sl_owner} is the old start of the version that an
   * interval continues.
   */
  WorkTable after() {
    return table.load().table("after");
  }

  /** Makes the tables, empty: some databases would commit if that were done among the writes. */
  void create() {
    changes().fillUnanalyzed(session, ofRows(Sql.FALSE));
    before().fillUnanalyzed(session, touchedVersions());
    points().fillUnanalyzed(session, pointsQuery(List.of()));
    after().fillUnanalyzed(session, intervals());
    new Splits(table).create(session, this);
  }

  /** The changes that are the judged rows which meet a condition. */
  String ofRows(String condition) {
    return of(table.changes(delta, condition));
  }

  /** The same for a relation of judged rows. */
  String of(String rows) {
    List<String> values =
        table.values().stream()
            .map(column -> table.brought(column) + " as " + table.held(column))
            .toList();
    return changesQuery(
        "sl_delete",
        Sql.TRUE,
        values,
        table.load().transform().omits() ? MappedColumn.OMITTED : table.load().texts().none(),
        rows);
  }

  /** The changes that end the keys which a full extract lacks. */
  String ofMissing() {
    List<String> values =
        table.values().stream()
            .map(column -> table.load().conversions().nullOf(column.type()))
            .toList();
    return changesQuery(
        Sql.TRUE,
        Sql.FALSE,
        values,
        table.load().texts().none(),
        "(select row_number() over (order by sl_key) as sl_row, %s from %s)"
            .formatted(table.keyAndTime(), Missing.table(table.load())));
  }

  /** Fills the tables for the changes of a query. */
  void draw(String changesQuery, Marks marks) {
    refill(changes(), changesQuery);
    refill(before(), touchedVersions());
    String key = Sql.list(table.key("c"));
    List<String> next = new ArrayList<>();
    // That a key was seen means nothing where no version lies, so it must not hide what does.
    marks
        .since(changes().toString())
        .ifPresent(
            known ->
                next.add(
                    """
        select %1$s, min(sl_marked), null, sl_sure, 0 from (
          select c.*, case when sl_kind = %2$s then 0 else 1 end as sl_sure from %3$s c where sl_marked > sl_at and sl_kind <> %4$s) c
        group by %1$s, sl_row, sl_sure"""
                        .formatted(key, Marks.SEEN, known, Marks.UNKNOWN)));
    FullExtract.of(session, table)
        .filter(full -> session.exists(changes() + " where sl_at < " + full.at()))
        .ifPresent(
            full ->
                next.add(
                    "select %s, %s, null, 1, 0 from %s"
                        .formatted(key, full.at(), full.ending(changes().toString(), delta))));
    refill(points(), pointsQuery(next));
    refill(after(), intervals());
  }

  /** Marks the changes that the new versions do not show, and the turns that they no longer do. */
  void remember(Marks marks) {
    marks.remove(
        points().toString(),
        "c.sl_row is not null or (c.sl_edge = 1 and k.kind = %s)".formatted(Marks.UNKNOWN));
    marks.add(
        """
        (select p.*, case when not sl_ended then %s when sl_told then %s else %s end as sl_kind from %s p
        where (sl_ended and sl_told) or (not sl_turns and (sl_row is not null or sl_edge = 1)))"""
            .formatted(Marks.SEEN, Marks.DELETED, Marks.ABSENT, points()));
    // These extracts could not tell whether the key was absent, and must not be taken to have seen
    // it.
    marks
        .byExtracts(
            "(select * from %s where sl_row is not null and not sl_ended)".formatted(points()),
            "not x.complete and x.sl_marked > c.sl_at and (c.sl_until is null or x.sl_marked < c.sl_until)")
        .ifPresent(
            rows ->
                marks.add(
                    "(select %s, x.sl_marked as sl_at, %s as sl_kind from %s)"
                        .formatted(Sql.list(table.key("c")), Marks.UNKNOWN, rows)));
  }

  private String changesQuery(
      String ends, String told, List<String> values, String omitted, String rows) {
    List<String> columns = new ArrayList<>(table.key());
    columns.addAll(
        List.of(
            "sl_at",
            "sl_row",
            ends + " as sl_ended",
            told + " as sl_told",
            omitted + " as " + MappedColumn.OMITTED));
    columns.addAll(values);
    return "select %s from %s c".formatted(Sql.list(columns), rows);
  }

  private String touchedVersions() {
    return "select v.* from (select %1$s, min(sl_at) as sl_first from %2$s group by %1$s) c join %3$s v on %4$s and (v.sl_to is null or v.sl_to >= sl_first)"
        .formatted(Sql.list(table.key()), changes(), table.versions(), table.sameKey("v", "c"));
  }

  /** {@code next} are queries for the first times after the changes of which more is known. */
  private String pointsQuery(List<String> next) {
    String key = Sql.list(table.key());
    List<String> times =
        new ArrayList<>(
            List.of(
                "select %s, sl_at, sl_row, 1 as sl_sure, 0 as sl_edge from %s"
                    .formatted(key, changes()),
                "select %s, sl_from, null, 1, 1 from %s".formatted(key, before()),
                "select %s, sl_to, null, 1, 1 from %s where sl_to is not null"
                    .formatted(key, before())));
    times.addAll(next);
    List<String> state =
        new ArrayList<>(
            List.of(
                "coalesce(c.sl_ended, v.sl_from is null) as sl_ended",
                "c.sl_told",
                "c." + MappedColumn.OMITTED,
                "(v.sl_from = p.sl_at) is true as sl_starts"));
    table.values().stream()
        .map(table::held)
        .forEach(
            value ->
                state.add(
                    "case when p.sl_row is null then v.%1$s else c.%1$s end as %1$s"
                        .formatted(value)));
    String ofKey = " over (partition by " + key;
    String inOrder = ofKey + " order by sl_at)";
    String differs =
        table.differ(
            table.tracked(), table::held, column -> "lag(" + table.held(column) + ")" + inOrder);
    return """
        select s.*, (lag(sl_at)%1$s is null or sl_ended <> lag(sl_ended)%1$s or (not sl_ended and %3$s)) as sl_turns,
          lead(sl_at)%1$s as sl_until,
          max(case when not sl_ended then sl_at end)%2$s) as sl_newest,
          max(case when sl_row is null then sl_at end)%2$s) as sl_last_known
        from (
          select p.*, %4$s
          from (select %5$s, sl_at, max(sl_row) as sl_row, max(sl_sure) as sl_sure, max(sl_edge) as sl_edge from (%6$s) times group by %5$s, sl_at) p
          left join %7$s c on c.sl_row = p.sl_row
          left join %8$s v on %9$s and %10$s
          where sl_sure = 1 or v.sl_from is not null) s"""
        .formatted(
            inOrder,
            ofKey,
            differs,
            Sql.list(state),
            key,
            String.join("\nunion all\n", times),
            changes(),
            before(),
            table.sameKey("v", "p"),
            table.covers("v", "p.sl_at"));
  }

  /**
   * A version whose values now hold from an earlier turn moves its start there. Two versions never
   * become one, since facts may refer to both.
   */
  private String intervals() {
    String inOrder = " over (partition by %s order by sl_at)".formatted(Sql.list(table.key()));
    return """
        select i.*, case when sl_takes_next then sl_after_next else sl_next end as sl_end,
          case when sl_starts then sl_at when sl_takes_next then sl_next end as sl_owner
        from (
          select p.*, lead(sl_at)%1$s as sl_next, lead(sl_at, 2)%1$s as sl_after_next,
            (not sl_starts and not lead(sl_turns)%1$s) is true as sl_takes_next,
            (not sl_turns and not lag(sl_starts)%1$s) is true as sl_taken
          from %2$s p where sl_turns or sl_starts) i
        where not sl_taken"""
        .formatted(inOrder, points());
  }

  private void refill(WorkTable scratch, String query) {
    session.execute("delete from " + scratch);
    session.execute("insert into " + scratch + " " + query);
    scratch.analyze(session);
  }
}
