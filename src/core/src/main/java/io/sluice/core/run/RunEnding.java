package io.sluice.core.run;

import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.input.file.DocumentCopies;
import io.sluice.core.ledger.Job;
import io.sluice.core.ledger.Leftovers;
import io.sluice.core.ledger.PhaseRunner;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.mapping.Mapping;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Ends a run in two moves, each of which can be repeated: its status is recorded, and then it is
 * tidied up. A run that was killed between them is still an {@link OpenRun}.
 */
public record RunEnding(Database database, String runId) {
  private static final String ABORTED_STEP = "The run was aborted before this step had ended";

  /** Records the status that the run has earned. Returns false if it had ended already. */
  public boolean finish(long jobKey, Cancellation cancellation) {
    AtomicBoolean ended = new AtomicBoolean();
    new PhaseRunner(database)
        .run(
            new Job(runId, "", "end", jobKey),
            Boolean.class,
            cancellation,
            attempt ->
                attempt.finish(
                    session -> {
                      RunRecords records = new RunRecords(session, runId);
                      String message = String.join("\n", records.hookFailures());
                      ended.set(
                          end(session, records.statusSoFar(), message.isEmpty() ? null : message));
                      return true;
                    }),
            (session, message) -> {});
    return ended.get();
  }

  /**
   * Records the run as aborted, which fences its jobs off. Returns false if it had ended already.
   */
  public boolean abort(String reason) {
    return database.transaction(session -> end(session, Status.ABORTED, reason));
  }

  /** As {@link #abort}, unless the run has another instance by now, because it was resumed. */
  public boolean abortIfStillOn(long instanceKey, String reason) {
    return database.transaction(
        session ->
            Leftovers.isAlive(session, runId)
                && OpenRun.find(session, runId)
                    .map(OpenRun::instanceKey)
                    .equals(Optional.of(instanceKey))
                && end(session, Status.ABORTED, reason));
  }

  /** Ends a suspended run in error. Returns false if it had ended already. */
  public boolean fail() {
    return database.transaction(session -> end(session, Status.ERROR, null));
  }

  /** Frees what a run that has ended still holds, and gives every step its last status. */
  public RunResult tidy() {
    database.write(this::settleReplays);
    Leftovers.remove(database, runId);
    return database.transaction(
        session -> {
          RunRecords records = new RunRecords(session, runId);
          if (Leftovers.isAlive(session, runId) || OpenRun.find(session, runId).isEmpty()) {
            return records.result();
          }
          if (FailedRun.find(session, runId).isEmpty()) {
            FailedRun.giveUp(session, runId);
          }
          if (!records.jobs().isEmpty()) {
            FailedRun.giveWayTo(session, RunDefinition.read(session, runId));
          }
          Mapping mapping = records.mapping();
          DocumentCopies.removeAll(runId);
          StepLog.unrecorded(session, runId, mapping.name(), mapping.steps())
              .forEach(step -> step.skip(session));
          StepLog.failRunning(session, runId, ABORTED_STEP);
          new RunPlace(session, runId).close();
          return records.result();
        });
  }

  /** A step that was cut short while it replayed its open rows has still loaded the others. */
  private void settleReplays(Session session) {
    RunState state = new RunState(session, runId);
    if (!state.isEmpty() && !Leftovers.isAlive(session, runId)) {
      Mapping mapping = new RunRecords(session, runId).mapping();
      mapping
          .loadSteps()
          .forEach(step -> state.settle(new StepLog(runId, mapping.name(), step.name())));
    }
  }

  private boolean end(Session session, Status status, @Nullable String message) {
    return new RunLog(session, runId).end(status, message);
  }
}
