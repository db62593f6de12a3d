package io.sluice.core.undo.journal;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.StackJournal;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.UndoLog;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.undo.journal.Entry.Verb;
import io.sluice.core.undo.journal.Images.Side;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** The journal of a step whose mapping has {@code undo}. */
final class KeptJournal implements Journal {
  private final Session session;
  private final PlannedStep load;
  private final String step;
  private final Entries entries;
  private final LocalDateTime keptUntil;

  KeptJournal(Session session, PlannedStep load, Duration period) {
    this.session = session;
    this.load = load;
    this.step = load.step().name();
    this.entries = new Entries(session, load.run().runId());
    this.keptUntil = session.database().now().plus(period);
  }

  @Override
  public long insert(TableShape table, List<String> columns, String rows, LongSupplier write) {
    Images images = images(table);
    InsertedRows.Counted counted =
        new InsertedRows(session, table, images).keep(columns, rows, write);
    return record(
        Verb.INSERT, table, List.of(), List.of(), images, counted.written(), counted.kept());
  }

  @Override
  public long update(
      TableShape table, List<String> key, List<String> columns, String rows, LongSupplier write) {
    Images images = images(table);
    // A join keeps the order of the rows, and so reads the table's index several times faster.
    List<String> names = key.stream().map(load.syntax()::quote).toList();
    long before =
        images.add(
            session,
            Side.BEFORE,
            "(select t.* from %s t join (%s) s on %s) changing"
                .formatted(
                    load.syntax().table(table.name()),
                    rows,
                    Sql.equal(Sql.of("t", names), Sql.of("s", names))));
    OptionalLong copied =
        session
            .dialect()
            .targetWriter()
            .updateAndCopy(session, table, key, columns, rows, images.insert(session, Side.AFTER));
    if (copied.isPresent()) {
      return record(Verb.UPDATE, table, key, columns, images, copied.getAsLong(), before);
    }
    long written = write.getAsLong();
    // The query may give other rows by now.
    long kept =
        images.add(
            session, Side.AFTER, where(table, images.only(key).hasEqual(session, Side.BEFORE)));
    return record(Verb.UPDATE, table, key, columns, images, written, kept);
  }

  @Override
  public long delete(TableShape table, List<String> key, String rows, LongSupplier write) {
    return remove(table, key, hasKey(key, rows), write);
  }

  @Override
  public long deleteWhere(TableShape table, String condition, LongSupplier write) {
    return remove(table, List.of(), condition, write);
  }

  @Override
  public void changingErrors(ErrorStack stack, String ids) {
    new StackJournal(session, stack, entries.runId()).keep(ids);
  }

  @Override
  public void beginCommit() {
    new UndoLog(session)
        .partlyUndone(load.run().mapping())
        .ifPresent(
            run -> {
              throw SluiceException.failed(
                  "The undo of run %1$s was cut short, so nothing was loaded. Finish it with `sluice undo %1$s`"
                      .formatted(run));
            });
    state().open(step, keptUntil);
  }

  @Override
  public void endStep() {
    StateJournal state = state();
    state.opened(step).ifPresent(state::close);
  }

  @Override
  public void cannotUndo(String what) {
    caveat(what, false);
  }

  private long remove(TableShape table, List<String> key, String condition, LongSupplier write) {
    Images images = images(table);
    long kept = images.add(session, Side.BEFORE, where(table, condition));
    List<TableShape.ForeignKey> cascading =
        table.referencedBy().stream()
            .filter(reference -> kept > 0 && reference.cascades() && hasChildren(reference, images))
            .toList();
    long written = write.getAsLong();
    // A row that goes with its parent in the same table may not be counted.
    record(Verb.DELETE, table, key, List.of(), images, Math.max(written, kept), kept);
    for (TableShape.ForeignKey reference : cascading) {
      cannotUndo(
          "What the deletes from %s have done to %s, through the foreign key %s, is not undone."
              .formatted(table.name(), reference.child(), reference.name()));
    }
    return written;
  }

  private boolean hasChildren(TableShape.ForeignKey reference, Images parents) {
    return !parents.columnNames().containsAll(reference.parentColumns())
        || session.exists(
            "%s where (%s) in (select %s from %s)"
                .formatted(
                    load.syntax().table(reference.child()),
                    quoted(reference.columns()),
                    quoted(reference.parentColumns()),
                    parents.from(session, Side.BEFORE)));
  }

  private long record(
      Verb verb,
      TableShape table,
      List<String> key,
      List<String> updated,
      Images images,
      long written,
      long kept) {
    if (kept > 0) {
      entries.add(
          new Entry.Write(images.write(), step, verb, table.name(), key, updated, kept, images),
          keptUntil);
    }
    if (kept != written) {
      String why =
          "The run cannot be undone: it wrote %s of %s, and %d could be told from the others. A trigger or another writer was in the way."
              .formatted(Plurals.count(written, "row"), table.name(), kept);
      caveat(why, true);
      new StepLog(entries.runId(), load.run().mapping(), step).note(session, Note.warning(why));
    }
    return written;
  }

  private void caveat(String text, boolean forbids) {
    entries.add(new Entry.Caveat(entries.nextNumber(step), step, text, forbids), keptUntil);
  }

  private Images images(TableShape table) {
    List<Column> columns =
        table.columns().stream()
            .filter(column -> column.fill() != TableColumn.Fill.COMPUTED)
            .map(column -> new Column(column.name(), column.type()))
            .toList();
    // Only a step that commits in chunks makes so many writes that an index pays.
    return Images.in(
        session,
        entries.prefix(),
        table.name().toString(),
        columns,
        entries.nextNumber(step),
        load.resumes());
  }

  private StateJournal state() {
    return new StateJournal(entries, load.errorStack(session).orElseThrow());
  }

  private String hasKey(List<String> key, String rows) {
    return "(%1$s) in (select %1$s from (%2$s) s)".formatted(quoted(key), rows);
  }

  private String where(TableShape table, String condition) {
    return load.syntax().table(table.name()) + " where " + condition;
  }

  private String quoted(List<String> columns) {
    return Sql.list(columns.stream().map(load.syntax()::quote).toList());
  }
}
