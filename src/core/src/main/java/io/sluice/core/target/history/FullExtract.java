package io.sluice.core.target.history;

import io.sluice.core.SluiceException;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rows of a step with {@code delete_missing}, which say how all keys stood at one time. Most of
 * them change nothing, so that time is stored once instead of a mark for each.
 *
 * @param time as canonical text
 */
record FullExtract(Session session, VersionTable table, String time) {
  /** Finds the times of the mapped rows: the earliest as {@code sl_earliest}, and the extract's. */
  static WorkTable findTimes(Session session, VersionTable table) {
    PlannedStep load = table.load();
    String at = table.time().value();
    // Only a row that loads can be trusted with the time in one of its columns.
    String own =
        Sql.when(
            Sql.and(
                SystemColumn.ERROR_ID.isNull(),
                table.time().direct() ? "sl_faults is null and not sl_filtered" : Sql.TRUE),
            at);
    times(load)
        .fill(
            session,
            "select min(%s) as sl_earliest, min(%2$s) as sl_first, max(%2$s) as sl_last from %3$s m"
                .formatted(at, own, new MappedRows(load).relation()));
    if (load.deletesMissing() && session.exists(times(load) + " where sl_first < sl_last")) {
      throw SluiceException.failed(
          "delete_missing closes a version at the time of the extract, but the rows have several times in %s. Give history.at a parameter such as ':day', or load each extract in a run of its own"
              .formatted(table.history().at()));
    }
    return times(load);
  }

  /** Empty for a feed of changes, and for an extract without rows. */
  static Optional<FullExtract> of(Session session, VersionTable table) {
    PlannedStep load = table.load();
    return !load.deletesMissing()
        ? Optional.empty()
        : session
            .first(
                "select %s from %s"
                    .formatted(
                        load.conversions().asText("sl_first", table.time().column().type()),
                        times(load)),
                row -> row.getString(1))
            .map(time -> new FullExtract(session, table, time));
  }

  /** The keys that it closes if it lacks them, with its time, in the target's column names. */
  String candidates(String isSound) {
    PlannedStep load = table.load();
    String rows =
        "(select %s, 0 as sl_row, %s as sl_at from %s v where %s)"
            .formatted(
                Sql.list(table.key()),
                at(),
                table.versions(),
                Sql.and(
                    table.covers("v", at()),
                    inSlice("v"),
                    isSound,
                    load.lastWins() ? Sql.TRUE : "v.sl_from < " + at()));
    // Two extracts of one time are parts of one, unless the last is to win.
    String unseen =
        new Marks(session, table)
            .since(rows)
            .filter(unused -> !load.lastWins())
            .map(
                known ->
                    " left join (select * from %s k where sl_marked = sl_at and sl_kind in (%s, %s)) k on %s where k.sl_k0 is null"
                        .formatted(known, Marks.SEEN, Marks.EXTRACTED, table.sameKey("k", "v")))
            .orElse("");
    List<String> names =
        Stream.concat(table.entity().stream(), Stream.of(table.time()))
            .map(MappedColumn::name)
            .toList();
    List<String> values = Stream.concat(table.key("v").stream(), Stream.of("v.sl_at")).toList();
    return "(select %s from %s v%s)"
        .formatted(Sql.list(Sql.named(values, load.quoted(names))), rows, unseen);
  }

  /** That it speaks for the judged row with this alias, which therefore needs no mark. */
  String implies(String alias) {
    return Sql.and(alias + ".sl_at = " + at(), "not %s.sl_delete".formatted(alias), inSlice(alias));
  }

  /**
   * It is stored only once all its rows are written. Until then, this gives those of the earlier
   * changes {@code c} that it ends, as what follows {@code from}.
   */
  String ending(String changes, JudgedRows delta) {
    return "%s c left join %s m on %s left join %s d on d.sl_row = m.sl_row where c.sl_at < %s and d.sl_row is null and %s"
        .formatted(
            changes,
            brought(),
            table.sameKey("m", "c"),
            delta.table(),
            at(),
            Sql.and(
                Sql.or("m.sl_row is not null", isComplete(delta) ? inSlice("c") : Sql.FALSE),
                Sql.not(new Members(session, table).awaits(table.key("c"), at()))));
  }

  /** Stores its time, and marks the keys of which it tells nothing. */
  void store(JudgedRows delta, Marks marks) {
    if (marks.hasExtract(time)) {
      marks.remove(
          "(select m.* from %s m left join %s d on d.sl_row = m.sl_row where d.sl_row is null)"
              .formatted(brought(), delta.table()),
          "k.kind = " + Marks.UNKNOWN);
    }
    boolean complete = isComplete(delta);
    String live = "select %s from %s v".formatted(Sql.list(table.key("v")), table.versions());
    List<String> keys = new ArrayList<>();
    keys.add(
        "select %s from %s c where sl_at = %s"
            .formatted(Sql.list(table.key()), table.changes(delta, Verdict.isBad()), at()));
    // A filter may drop most rows night after night, so only those with a version are marked.
    keys.add(
        "%s join %s c on %s where %s"
            .formatted(
                live,
                table.changes(delta, Verdict.isAny(Verdict.FILTERED)),
                table.sameKey("c", "v"),
                Sql.and("c.sl_at = " + at(), table.covers("v", at()))));
    if (!complete) {
      keys.add(
          "%s left join %s m on %s where m.sl_row is null and %s"
              .formatted(live, brought(), table.sameKey("m", "v"), table.covers("v", at())));
    }
    String untold =
        "(select u.*, 0 as sl_row, %s as sl_at, %s as sl_kind from (%s) u where %s)"
            .formatted(
                at(),
                Marks.UNKNOWN,
                String.join("\nunion all\n", keys),
                Sql.and(Sql.noneNull(table.key("u")), inSlice("u")));
    marks.add(
        marks
            .since(untold)
            .map(
                known ->
                    "(select u.* from %s u left join %s k on %s and k.sl_marked = u.sl_at where k.sl_k0 is null)"
                        .formatted(untold, known, table.sameKey("k", "u")))
            .orElse(untold));
    marks.addExtract(time, KeySlice.of(session, table).condition(), complete);
  }

  String at() {
    return table.literal(time);
  }

  /** A rejected row whose key cannot be read may stand for any key. */
  private boolean isComplete(JudgedRows delta) {
    return !session.exists(
        "%s where sl_error_id is null and sl_key is null and %s"
            .formatted(delta.table(), Verdict.isBad()));
  }

  private String brought() {
    return "(select sl_row, %s from %s m where %s = %s)"
        .formatted(
            table.keyAndTime(),
            new MappedRows(table.load()).relation(),
            table.time().value(),
            at());
  }

  private String inSlice(String alias) {
    return KeySlice.of(session, table).over(table.key(alias));
  }

  private static WorkTable times(PlannedStep load) {
    return load.table("times");
  }
}
