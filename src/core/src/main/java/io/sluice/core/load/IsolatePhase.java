package io.sluice.core.load;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.UnitPlaces;
import io.sluice.core.check.WriteOrder;
import io.sluice.core.database.Session;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.CommittedChunks;
import io.sluice.core.target.RefusedWrites;
import io.sluice.core.target.TargetWrite;
import io.sluice.core.target.WriteIsolation;

/** Finds the rows that only the database refuses, for the next check to reject. */
final class IsolatePhase {
  private IsolatePhase() {}

  static PhaseResult perform(Execution execution) {
    PlannedStep load = execution.load();
    Judgement judgement =
        load.database().read(session -> execution.state().get(session, Judgement.PART));
    if (!judgement.thorough()) {
      // The checks that were left out will most likely name the rows, and far sooner.
      return execution.finish(session -> PhaseResults.done(session, execution));
    }
    WriteIsolation isolation =
        execution.commit(session -> prepare(session, execution, load, judgement));
    isolation.search();
    return execution.finish(
        session -> {
          if (isolation.record(session) > 0) {
            execution
                .state()
                .put(
                    session,
                    RefusedWrites.PART,
                    new RefusedWrites(
                        0, execution.state().get(session, RefusedWrites.PART).message()));
          }
          return PhaseResults.done(session, execution);
        });
  }

  private static WriteIsolation prepare(
      Session session, Execution execution, PlannedStep load, Judgement judgement) {
    JudgedRows delta = judgement.delta(load);
    if (load.plan().referencesItself() && !judgement.arranged()) {
      new WriteOrder(delta).arrange(session);
    }
    new MappedRows(load).index(session);
    delta.table().index(session, SystemColumn.SEQ.sql());
    Extract extract = execution.state().get(session, Extract.PART);
    CommittedChunks progress = PhaseResults.progress(session, execution);
    if (load.resumes() && load.unit().isPresent()) {
      new UnitPlaces(delta).part(session, progress.remaining(delta.positions(session, extract)));
    }
    return new WriteIsolation(
        execution,
        delta,
        new TargetWrite(load, extract, judgement),
        progress.remaining(delta.positions(session, extract)),
        progress.next() == null);
  }
}
