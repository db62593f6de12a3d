package io.sluice.core.load;

import io.sluice.core.Digests;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.SetAside;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.run.OpenRows;
import io.sluice.core.step.Execution;
import io.sluice.core.step.StepState;
import io.sluice.core.target.CommittedChunks;
import io.sluice.core.target.RefusedWrites;

/** Lets a step that failed between two of its commits go on there when its run is resumed. */
public final class Checkpoints {
  private Checkpoints() {}

  /** Whether the step's staging and checkpoint were set aside. */
  public static boolean exists(Session session, String runId, String step) {
    return state(new SetAside(session, runId), step)
        .find(session, CommittedChunks.PART)
        .isPresent();
  }

  /** Sets the staging aside, if the step has committed some of its source's rows and not all. */
  static void setAside(Execution execution) {
    if (!execution.step().recovery().resumes() || execution.run().request().mode().replays()) {
      return;
    }
    execution
        .attempt()
        .commit(
            session -> {
              CommittedChunks progress = PhaseResults.progress(session, execution);
              // Recycled rows come first. Those that are committed are closed, and are not taken up
              // again.
              boolean halfWay =
                  progress.anyCommitted()
                      && (progress.next() == null || progress.next() > 1)
                      && !new OpenRows(session, execution.log()).areWritten()
                      && execution.hasStaging(session);
              if (halfWay) {
                SetAside aside = new SetAside(session, execution.run().runId());
                aside.keep(execution.scratch(), name(execution.step().name()));
                execution.state().copyTo(session, state(aside, execution.step().name()));
              }
              return halfWay;
            });
  }

  /** In place of staging. The rows that are left are then judged again. */
  static PhaseResult restore(Execution execution) {
    String runId = execution.run().runId();
    String step = execution.step().name();
    execution
        .attempt()
        .commit(
            session -> {
              SetAside aside = new SetAside(session, runId);
              LoadPlan plan = state(aside, step).get(session, StepState.PLAN);
              Leases.take(session, Leases.ofTarget(plan.target().name()), runId, execution.key());
              Leases.take(
                  session,
                  Leases.ofErrorStack(execution.run().mapping(), step),
                  runId,
                  execution.key());
              aside.restore(name(step), execution.scratch());
              return true;
            });
    return execution.finish(
        session -> {
          state(new SetAside(session, runId), step).copyTo(session, execution.state());
          execution.state().remove(session, RefusedWrites.PART);
          execution.log().progress(session, PhaseResults.progress(session, execution).counts());
          return PhaseResults.done(session, execution);
        });
  }

  private static StepState state(SetAside aside, String step) {
    return new StepState(aside.owner(), Long.parseLong(Digests.shortHash(step, 15), 16));
  }

  private static String name(String step) {
    return "step " + step;
  }
}
