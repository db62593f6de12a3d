package io.sluice.core.resume;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.flow.SharedNodes;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.JobLog;
import io.sluice.core.ledger.Leftovers;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.MappingEdit;
import io.sluice.core.mapping.StepOrder;
import io.sluice.core.run.FailedRun;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.Retake;
import io.sluice.core.run.RunState;
import io.sluice.core.run.SqlTask;
import io.sluice.core.run.Undecided;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Makes a failed run a suspended one that has no process instance yet. The new instance goes
 * through the whole model, and the jobs of what is done already answer as they did before.
 */
public final class Reopening {
  private final Session session;
  private final FailedRun failed;
  private final Remainder remainder;
  private final RunState state;
  private final MappingEdit edit;

  private Reopening(Session session, FailedRun failed, MappingEdit edit) {
    this.session = session;
    this.failed = failed;
    this.edit = edit;
    remainder = new Remainder(session, failed.id());
    state = new RunState(session, failed.id());
  }

  /**
   * Does nothing if someone else has resumed the run meanwhile.
   *
   * @param inOrder whether the model takes the steps in the mapping's order
   */
  public static void reopen(
      Database database, String runId, String engineId, MappingEdit edit, boolean inOrder) {
    database.write(
        session -> {
          if (!Leftovers.isAlive(session, runId)) {
            FailedRun.find(session, runId)
                .ifPresent(
                    failed -> new Reopening(session, failed, edit).reopen(engineId, inOrder));
          }
        });
  }

  private void reopen(String engineId, boolean inOrder) {
    refuseRepeats();
    // First, because some databases commit when a table is made.
    new SharedNodes(session, failed.id()).restore(remainder.loadedNodes());
    new Edits(session, failed.id()).apply(edit);
    answerHooks();
    retakeSteps(inOrder);
    state.inherit(failed);
    FailedRun.forget(session, failed.id());
    JobLog jobs = new JobLog(session, failed.id());
    jobs.outdate("pre", "post", "end");
    if (!engineId.equals(failed.state().engineId())) {
      jobs.freeKeys();
    }
    new RunLog(session, failed.id()).reopen("It is being resumed");
    new RunPlace(session, failed.id()).open(engineId);
  }

  private void refuseRepeats() {
    for (OpenRun other : OpenRun.all(session)) {
      if (other.run().mapping().equals(failed.run().mapping()) && !other.run().mode().isDry()) {
        throw refusal(
            "run %s of the same mapping has not ended. Wait for it, or abort it"
                .formatted(other.id()));
      }
    }
    for (SqlTask task : failed.state().partlyRun()) {
      if (!edit.taken().contains(task.toString())) {
        throw refusal(
            "the SQL of %s commits by itself, and the statements before the one that failed would run twice. Take them out of it, and resume again"
                .formatted(task));
      }
    }
    for (StepResult step : remainder.failedSteps()) {
      if (Remainder.hasWritten(step)
          && remainder.retakeOf(step.name()).isEmpty()
          && !failed.run().mode().replays()
          && remainder.mapping().step(step.name()) instanceof LoadStep load
          && load.strategy().doublesRepeatedRows()) {
        throw refusal(
            "step '%s' has committed some of its rows, and has no checkpoint to go on from. Abort the run, and start a new one"
                .formatted(step.name()));
      }
    }
  }

  /** {@code post} follows the steps, and so runs again if any of them does. */
  private void answerHooks() {
    List<SqlTask> again = remainder.failedSql();
    boolean stepsRun = !remainder.failedSteps().isEmpty() || again.contains(SqlTask.pre());
    remainder
        .hooks()
        .forEach(
            (hook, answer) -> {
              if (!again.contains(hook) && (hook.isPre() || !stepsRun)) {
                state.answered(hook, answer);
              }
            });
  }

  private void retakeSteps(boolean inOrder) {
    StepOrder order = edit.mapping().order();
    boolean sideBySide = order.isSideBySide() && !failed.run().mode().replays();
    boolean afterPre = remainder.failedSql().contains(SqlTask.pre());
    Set<String> afterFailure = new HashSet<>();
    List<String> forced = new ArrayList<>();
    for (StepResult step : remainder.result().steps()) {
      boolean reached =
          afterPre || (sideBySide ? afterFailure.contains(step.name()) : !afterFailure.isEmpty());
      if (step.status() == Status.ERROR) {
        afterFailure.add(step.name());
        afterFailure.addAll(order.followers(step.name()));
      }
      StepLog log = remainder.log(step.name());
      Retake.Kind retake = remainder.retakeOf(step.name()).orElse(null);
      if (step.status() == Status.ERROR && !reached) {
        reached = true;
        if (inOrder && conditionHeld(step)) {
          forced.add(step.name());
        }
      }
      if (retake != null) {
        state.retake(log, retake);
        if (reached && inOrder && retake == Retake.Kind.NOTHING) {
          log.note(
              session,
              Note.resume(
                  "It ran after a step had failed, and the resumed run has not repeated it."));
        }
      } else if (step.status() == Status.ERROR) {
        log.start(session);
        log.end(session, Status.SKIPPED, null, Counts.NONE);
      } else if (!reached && (inOrder || remainder.failedSteps().isEmpty())) {
        state.retake(log, Retake.Kind.NOTHING);
      }
    }
    if (sideBySide) {
      state.force(forced);
    } else {
      forced.forEach(state::goesOnFrom);
    }
  }

  /** A condition that held is not asked again: it may depend on the day. */
  private boolean conditionHeld(StepResult step) {
    return !Undecided.MESSAGE.equals(step.message())
        && Objects.equals(
            remainder.mapping().step(step.name()).when(), edit.mapping().step(step.name()).when());
  }

  private SluiceException refusal(String reason) {
    return SluiceException.invalid("Run %s cannot be resumed: %s".formatted(failed.id(), reason));
  }
}
