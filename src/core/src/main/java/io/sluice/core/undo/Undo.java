package io.sluice.core.undo;

import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.UndoLog;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.FailedRun;
import io.sluice.core.run.RunMappings;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.core.undo.journal.Entries;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.function.Function;

/**
 * Takes runs back, and purges their journals. An undo is a run of its own, but needs no engine: it
 * is one transaction, which also records it, so a kill leaves nothing of it.
 */
public final class Undo {
  private final Project project;

  public Undo(Project project) {
    this.project = project;
  }

  /**
   * Undoes a run, or finds out what that would do. The result is in error if anything has changed
   * since, and its steps' messages then say what.
   *
   * @throws SluiceException INVALID for a run that has no journal, or while another is in the way
   */
  public RunResult perform(String runId, boolean dryRun, String startedBy) {
    RunSummary run = new AuditTrail(project).get(runId);
    Database database = project.prepared(run.connection());
    LocalDateTime started = database.now();
    RunDefinition undone = database.read(session -> RunDefinition.read(session, runId));
    RunRequest.Mode mode = dryRun ? RunRequest.Mode.DRY_UNDO : RunRequest.Mode.UNDO;
    RunDefinition own =
        new RunDefinition(
            RunDefinition.newId(started),
            undone.mapping(),
            undone.mappingText(),
            new RunRequest(mode, undone.request().parameters(), null, false, null));
    Findings findings = new Findings();
    Function<Session, RunResult> recording =
        session -> {
          own.insert(session, started);
          new RunLog(session, own.runId()).noteStarter(startedBy);
          return record(session, own, run, findings);
        };
    try {
      if (dryRun) {
        database.trial(new Cancellation(), session -> takeBack(session, runId, findings));
        return database.transaction(recording);
      }
      Optional<RunResult> result;
      do {
        result =
            database.transaction(
                session ->
                    takeBack(session, runId, findings)
                        ? Optional.of(recording.apply(session))
                        : Optional.<RunResult>empty());
      } while (result.isEmpty());
      database.write(session -> FailedRun.giveUp(session, runId));
      purge(database);
      return result.get();
    } catch (Undoing.RefusedException e) {
      findings.uncount();
      return database.transaction(recording);
    }
  }

  /** Until when a run can be undone; empty if it cannot. It does not look at the rows. */
  public Optional<Instant> possibleUntil(RunSummary run) {
    return project
        .database(run.connection())
        .read(
            session -> {
              Undoable undoable = new Undoable(session, run.id());
              return undoable.whyNot(run).isPresent() ? Optional.empty() : undoable.deadline(run);
            });
  }

  /** The run that has undone one. */
  public Optional<String> undoneBy(RunSummary run) {
    return project
        .database(run.connection())
        .read(session -> new UndoLog(session).undoneBy(run.id()));
  }

  /** Removes the journals whose time is up, and returns their number. */
  public static long purge(Database database) {
    return database.read(Entries::runsDue).stream()
        .filter(
            runId ->
                database.transaction(
                    session -> {
                      Entries entries = new Entries(session, runId);
                      entries.lock();
                      boolean over = new Undoable(session, runId).isOver();
                      if (over) {
                        entries.drop();
                      }
                      return over;
                    }))
        .count();
  }

  private static boolean takeBack(Session session, String runId, Findings findings) {
    Undoing undoing = new Undoing(session, runId, findings);
    undoing.check();
    return undoing.takeBack();
  }

  private static RunResult record(
      Session session, RunDefinition own, RunSummary undone, Findings findings) {
    Status status = findings.record(session, own, RunMappings.of(own).steps());
    boolean dry = own.request().mode().isDry();
    String message;
    if (status != Status.ERROR) {
      message =
          (dry ? "Run %s can be undone." : "Run %s is undone.").formatted(undone.id())
              + Caveats.ofHooks(session, undone.id());
    } else if (new UndoLog(session)
        .partlyUndone(undone.mapping())
        .equals(Optional.of(undone.id()))) {
      message =
          "Run %s is only partly undone. Mend the cause, and undo it again.".formatted(undone.id());
    } else {
      message =
          "Run %s cannot be undone as things stand. Nothing was changed.".formatted(undone.id());
    }
    new RunLog(session, own.runId()).end(status, message);
    if (status != Status.ERROR && !dry) {
      new UndoLog(session).record(undone.id(), own.runId());
      new Entries(session, undone.id()).expire();
    }
    return new RunRecords(session, own.runId()).result();
  }
}
