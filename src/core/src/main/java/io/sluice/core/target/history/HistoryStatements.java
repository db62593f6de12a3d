package io.sluice.core.target.history;

import io.sluice.core.SluiceException;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.WorkTable;
import io.sluice.core.target.Pass;
import io.sluice.core.target.Statements;
import io.sluice.core.target.WriteRefusedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes the changes that follow their key's last version directly, and the late ones by way of a
 * {@link Timeline}.
 */
record HistoryStatements(VersionTable table, JudgedRows delta) implements Statements {
  private static final String CLOSES = "sl_from is not null and (sl_delete or sl_differs)";
  private static final String OPENS = "not sl_delete and (sl_from is null or sl_differs)";

  @Override
  public List<List<Verdict>> passes() {
    return List.of(VersionTable.ACCEPTED);
  }

  @Override
  public long before(Session session, Judgement judgement) {
    remembering(session, Marks::forgetIfOutlived);
    if (judgement.missing() == 0) {
      return 0;
    }
    return WriteRefusedException.blamingNoRow(
        "delete_missing cannot close versions of %s, so nothing was loaded"
            .formatted(table.shape().name()),
        () -> {
          writeLate(session, Timeline::ofMissing);
          return judgement.missing();
        });
  }

  @Override
  public long write(Session session, Pass pass) {
    if (pass.level() == KnownChanges.LATE) {
      Members members = new Members(session, table);
      String changes = table.changes(delta, pass.holds(delta));
      members.refills(changes).ifPresent(rows -> refill(session, rows));
      members.fill(changes, writes(session));
      remembering(session, unused -> members.remember(changes));
      writeLate(session, timeline -> timeline.ofRows(pass.holds(delta)));
    } else {
      writeInOrder(session, table.changes(delta, pass.holds(delta)));
    }
    return pass.rows();
  }

  @Override
  public long after(Session session, Judgement judgement) {
    remembering(
        session,
        marks -> {
          FullExtract.of(session, table).ifPresent(full -> full.store(delta, marks));
          // A run without rows has built on nothing.
          if (judgement.groups().stream().anyMatch(group -> group.rows() > 0)) {
            marks.noteRun();
          }
        });
    new Splits(table).report(session);
    return 0;
  }

  @Override
  public void standIn(Session session, Judgement judgement, WorkTable standIn) {
    standIn.fill(session, "select * from " + table.load().target());
    HistoryStatements onCopy =
        new HistoryStatements(
            new VersionTable(table.load(), table.history(), standIn.name()), delta);
    onCopy.before(session, judgement);
    judgement.groups().stream()
        .map(JudgedRows.Group::level)
        .distinct()
        .sorted()
        .forEach(
            level -> onCopy.write(session, new Pass(VersionTable.ACCEPTED, level, Range.ALL, 0)));
  }

  @Override
  public Map<String, String> explain() {
    String rows =
        "select * from %s c where ".formatted(table.changes(delta, VersionTable.isAccepted()));
    Map<String, String> statements = new LinkedHashMap<>();
    statements.put("Rows that close their key's last version", rows + "sl_level = 0 and " + CLOSES);
    statements.put("Rows that open a version after it", rows + "sl_level = 0 and " + OPENS);
    statements.put(
        "Rows whose key's versions are worked out anew", rows + "sl_level = " + KnownChanges.LATE);
    return statements;
  }

  private void writeInOrder(Session session, String rows) {
    VersionWrites writes = writes(session);
    String those = rows + " c where ";
    writes.update("c", table.ending("c.sl_at"), those + CLOSES);
    Map<String, String> newest = new LinkedHashMap<>();
    table
        .overwritten()
        .forEach(column -> newest.put(column.name(), table.brought(column.column())));
    writes.overwrite(
        "c", newest, those + "sl_from is not null and not sl_delete and sl_overwrites");
    writes.insert(
        "c",
        table.load().conversions().nullOf(table.time().column().type()),
        table::brought,
        those + OPENS);
    String isImplied =
        FullExtract.of(session, table).map(full -> full.implies("c")).orElse(Sql.FALSE);
    remembering(
        session,
        marks ->
            marks.add(
                "(select c.*, case when sl_delete then %s else %s end as sl_kind from %s%s)"
                    .formatted(
                        Marks.DELETED, Marks.SEEN, those, Sql.not(Sql.or(OPENS, isImplied)))));
  }

  /** The mark of a row that is corrected would end the new values at its own time. */
  private void refill(Session session, String rows) {
    remembering(
        session,
        marks ->
            marks.remove(
                "(select %s, sl_own as sl_at from %s c)".formatted(Sql.list(table.key()), rows),
                "k.kind = " + Marks.SEEN));
    writeLate(session, timeline -> timeline.of(rows));
  }

  private void writeLate(Session session, Function<Timeline, String> changes) {
    Timeline timeline = new Timeline(session, table, delta);
    timeline.draw(changes.apply(timeline), new Marks(session, table));
    new LateChanges(table, timeline, writes(session)).write();
    new Splits(table).add(session, timeline);
    remembering(session, timeline::remember);
  }

  /** What is written to a stand-in leaves no mark. */
  private void remembering(Session session, Consumer<Marks> work) {
    if (table.name().equals(table.shape().name())) {
      work.accept(new Marks(session, table));
    }
  }

  private VersionWrites writes(Session session) {
    TableShape view = table.shape();
    return new VersionWrites(
        session,
        table,
        table.name().equals(view.name())
            ? session
                .dialect()
                .catalog()
                .find(session, table.load().target())
                .orElseThrow(
                    () -> SluiceException.failed("The table %s is gone".formatted(view.name())))
            : new TableShape(
                table.name(),
                view.columns(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                false,
                null));
  }
}
