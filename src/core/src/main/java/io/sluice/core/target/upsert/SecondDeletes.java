package io.sluice.core.target.upsert;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.Leftovers;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.run.RunMappings;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.core.target.TargetTables;
import io.sluice.core.undo.journal.Journal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Tries the {@link BlockedDeletes} again, once a run's last step has ended. It can be repeated. */
public record SecondDeletes(Database database, String runId) {
  /**
   * The last step's come first, each in a commit of its own, since they may be what blocks an
   * earlier step's.
   */
  public void perform() {
    RunDefinition run = database.read(session -> RunDefinition.read(session, runId));
    List<LoadStep> steps = new ArrayList<>(RunMappings.of(run).loadSteps());
    Collections.reverse(steps);
    for (LoadStep step : steps) {
      if (!(step.deleteMissing() || step.deleteWhen() != null)
          || database.read(session -> state().find(session, BlockedDeletes.part(step))).isEmpty()) {
        continue;
      }
      try {
        once(run, step, this::delete);
      } catch (DatabaseException e) {
        if (e.kind() == SluiceException.Kind.TRANSIENT) {
          throw e;
        }
        once(
            run,
            step,
            (session, load) ->
                conclude(
                    session,
                    load,
                    0,
                    0,
                    Optional.of(
                            "The database still refuses to delete from %s: %s"
                                .formatted(load.plan().target().name(), e.getMessage()))
                        .filter(
                            unused ->
                                session.exists(
                                    new BlockedDeletes(session, load).keys()
                                        + " where sl_missing = 1"))));
      }
    }
  }

  private void once(RunDefinition run, LoadStep step, BiConsumer<Session, PlannedStep> work) {
    database.write(
        session -> {
          if (Leftovers.isAlive(session, runId)) {
            state()
                .find(session, BlockedDeletes.part(step))
                .ifPresent(
                    waiting -> {
                      Leases.take(
                          session, Leases.ofTarget(waiting.plan().target().name()), runId, 0);
                      Leases.take(
                          session, Leases.ofErrorStack(run.mapping(), step.name()), runId, 0);
                      work.accept(
                          session,
                          new PlannedStep(
                              database, run, step, waiting.plan(), Scratch.ofRun(runId)));
                      state().remove(session, BlockedDeletes.part(step));
                      Leases.release(session, runId, 0);
                    });
          }
        });
  }

  private void delete(Session session, PlannedStep load) {
    BlockedDeletes blocked = new BlockedDeletes(session, load);
    ErrorStack stack = load.errorStack(session).orElseThrow();
    Removals removals = new Removals(load);
    String free =
        "select * from %s m where %s".formatted(blocked.keys(), Sql.not(blocked.isBlocked()));
    // A steward may have fixed or discarded such a row meanwhile.
    String open =
        stack.open(
            session,
            "state = 'rejected' and last_run_id = %s and (fixed_at is null or fixed_at < changed_at)"
                .formatted(load.runId()));
    String asked =
        "(%s and sl_missing = 0 and sl_key in (select row_key from %s))".formatted(free, open);
    long cleared = removals.delete(session, "(%s and sl_missing = 1) m where true".formatted(free));
    new TargetTables(session, load)
        .delete(load.plan().target(), load.keys().names(), removals.keysOf(asked + " m"));
    String ids =
        "select id as sl_id from %s and row_key in (select sl_key from %s m)"
            .formatted(open, asked);
    Journal.of(session, load).changingErrors(stack, ids);
    long deleted =
        session.execute(
            load.syntax()
                .update(
                    stack.sql(session),
                    stack.judgedBy(
                        session,
                        runId,
                        Map.of("state", load.syntax().text(ErrorState.RESOLVED.label()))),
                    "(" + ids + ")",
                    "t.id = s.sl_id"));
    stack.changed(session);
    conclude(
        session,
        load,
        cleared,
        deleted,
        removals.firstReferenced(
            session, "(select * from %s where sl_missing = 1)".formatted(blocked.keys())));
  }

  private void conclude(
      Session session, PlannedStep load, long cleared, long deleted, Optional<String> failure) {
    StepLog log = new StepLog(runId, load.run().mapping(), load.step().name());
    StepResult step = log.read(session).orElseThrow();
    Counts counts =
        step.counts()
            .plus(Count.CLEARED, cleared)
            .plus(Count.DELETED, deleted)
            .plus(Count.REJECTED, -deleted);
    if (cleared + deleted > 0) {
      log.note(
          session,
          Note.count(
              "blocked deletes",
              "%s had children, and went after the last step."
                  .formatted(Plurals.count(cleared + deleted, "row"))));
    }
    if (deleted > 0) {
      log.uncountRejected(
          session, load.checks().refused().kindName(), load.checks().refused().name(), deleted);
    }
    boolean isClean =
        step.status() == Status.WARNING
            && deleted > 0
            && step.message() == null
            && counts.of(Count.REJECTED) + counts.of(Count.HELD) == 0
            && !new StepNotes(session, runId).warn(step.name());
    log.end(
        session,
        failure.isPresent() ? Status.ERROR : isClean ? Status.SUCCESS : step.status(),
        failure
            .map(
                why ->
                    why
                        + ". The step's other rows were loaded, and the next run tries the delete again.")
            .orElse(step.message()),
        counts);
  }

  // No process instance has the key 0.
  private StepState state() {
    return new StepState(runId, 0);
  }
}
