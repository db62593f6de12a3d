package io.sluice.core.undo;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.UndoLog;
import io.sluice.core.run.FailedRun;
import io.sluice.core.run.RunResult;
import io.sluice.core.undo.journal.Entries;
import io.sluice.core.undo.journal.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One transaction of an undo: it takes the locks, looks for obstacles, and takes the run back. */
final class Undoing {
  private final Session session;
  private final RunResult run;
  private final Findings findings;
  private final Entries entries;
  private final List<WrittenTable> tables;
  private final List<StateReversal> states = new ArrayList<>();

  /** What stands in the way has been noted, and the transaction is to be rolled back. */
  static final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  Undoing(Session session, String runId, Findings findings) {
    this.session = session;
    this.findings = findings;
    this.entries = new Entries(session, runId);
    entries.lock();
    this.run = new Undoable(session, runId).require();
    this.tables = WrittenTable.of(session, entries.all(Entry.Write.class), findings);
    List<ErrorStack> stacks = ErrorStack.all(session, run.run().mapping());
    for (Entry.State state : entries.all(Entry.State.class)) {
      stacks.stream()
          .filter(stack -> stack.table().equals(state.stack()))
          .findFirst()
          .ifPresentOrElse(
              stack -> states.add(0, new StateReversal(entries, stack, state)),
              () ->
                  findings.obstacle(
                      state.step(), "Another step has taken this one's place since the run."));
    }
  }

  /** Throws a {@link RefusedException} unless all is as the run has left it. */
  void check() {
    // First, because it commits on some databases.
    tables.forEach(table -> session.dialect().workspace().analyze(session, table.images().table()));
    session.dialect().workspace().prepareForSets(session);
    tables.forEach(table -> keepFree(Leases.ofTarget(table.shape().name())));
    states.forEach(
        state -> keepFree(Leases.ofErrorStack(state.stack().mapping(), state.stack().step())));
    if (!session.isTrial()) {
      // Other mappings share Sluice's own tables, whose rows the leases guard.
      tables.stream()
          .filter(table -> !table.isSluices(session))
          .forEach(
              table ->
                  session
                      .dialect()
                      .targetWriter()
                      .lock(session, table.shape(), table.mayBeWritten(session)));
    }
    new Caveats(entries, run, findings).find(tables);
    LaterRuns later = new LaterRuns(session, run.run());
    new LaterChanges(session, tables, later, findings).find();
    states.forEach(state -> state.check(later, findings));
    if (findings.forbid()) {
      throw new RefusedException();
    }
  }

  /** Returns false if some writes are left that need a commit before them. */
  boolean takeBack() {
    List<RowReversal> reversals =
        tables.stream()
            .flatMap(
                table ->
                    table.writes().stream().map(write -> new RowReversal(session, table, write)))
            .sorted(Comparator.comparingLong(reversal -> -reversal.write().number()))
            .toList();
    List<RowReversal> now = inOneCommit(reversals);
    // Rows may have swapped values under a key that is not deferred yet.
    session.dialect().targetWriter().checkDeferredConstraints(session);
    for (RowReversal reversal : now) {
      refusable(reversal, reversal::perform);
      count(reversal);
    }
    if (!now.isEmpty()) {
      refusable(
          now.get(now.size() - 1),
          () -> session.dialect().targetWriter().checkDeferredConstraints(session));
    }
    if (now.size() < reversals.size() && !session.isTrial()) {
      now.forEach(reversal -> entries.remove(reversal.write()));
      new UndoLog(session).record(entries.runId(), null);
      return false;
    }
    reversals.stream().skip(now.size()).forEach(this::count);
    restoreState();
    return true;
  }

  private void count(RowReversal reversal) {
    Entry.Write write = reversal.write();
    Count count =
        switch (write.verb()) {
          case INSERT -> Count.DELETED;
          case UPDATE -> Count.UPDATED;
          case DELETE -> Count.INSERTED;
        };
    findings.count(write.step(), count, reversal.table().isSluices(session) ? 0 : write.rows());
  }

  private void restoreState() {
    Set<TableName> restored = new HashSet<>();
    for (StateReversal state : states) {
      state.restoreTables();
      findings.count(state.state().step(), Count.UPDATED, 0);
      long errors = restored.add(state.stack().table()) ? state.errors().undo() : 0;
      if (errors > 0) {
        findings.note(
            state.state().step(),
            Note.count(
                "error rows",
                "The run's verdict on %s is taken back."
                    .formatted(Plurals.count(errors, "error row"))));
      }
    }
    FailedRun.forget(session, entries.runId());
  }

  /** Some databases let a parent go only once the going of its children has been committed. */
  private List<RowReversal> inOneCommit(List<RowReversal> reversals) {
    if (session.dialect().can(Dialect.Capability.DELETE_WITH_CHILDREN)) {
      return reversals;
    }
    Set<TableName> changed = new HashSet<>();
    for (int i = 0; i < reversals.size(); i++) {
      TableShape table = reversals.get(i).table().shape();
      Entry.Verb verb = reversals.get(i).write().verb();
      if (verb == Entry.Verb.INSERT
          && table.referencedBy().stream().anyMatch(key -> changed.contains(key.child()))) {
        return reversals.subList(0, i);
      }
      if (verb != Entry.Verb.DELETE) {
        changed.add(table.name());
      }
    }
    return reversals;
  }

  private void refusable(RowReversal reversal, Runnable work) {
    try {
      work.run();
    } catch (SluiceException e) {
      if (e.kind() != SluiceException.Kind.FAILED) {
        throw e;
      }
      findings.obstacle(
          reversal.write().step(),
          "%s does not take the run back: %s".formatted(reversal.write().table(), e.getMessage()));
      throw new RefusedException();
    }
  }

  private void keepFree(String resource) {
    Leases.keepFree(session, resource)
        .ifPresent(
            holder -> {
              throw SluiceException.invalid(
                  "Run %s has the %s, so nothing was undone. Try again when it has ended"
                      .formatted(holder, resource));
            });
  }
}
