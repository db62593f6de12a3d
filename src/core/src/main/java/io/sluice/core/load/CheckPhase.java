package io.sluice.core.load;

import io.sluice.core.Plurals;
import io.sluice.core.check.Judge;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.LookupMisses;
import io.sluice.core.check.RiskIsolation;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.supersession.StackBearing;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.ErrorHandling;
import io.sluice.core.mapping.ErrorPolicy;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.rows.staged.TextOrder;
import io.sluice.core.sql.Range;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.CommittedChunks;
import io.sluice.core.target.RefusedWrites;
import io.sluice.core.target.TargetStrategy;
import java.util.List;
import java.util.Optional;

/** Maps and judges every row. It runs again after a write that did not go as judged. */
final class CheckPhase {
  private CheckPhase() {}

  static PhaseResult perform(Execution execution) {
    RecyclePhase.catchUp(execution);
    PlannedStep load = execution.load();
    Extract extract = load.database().read(session -> execution.state().get(session, Extract.PART));
    if (load.resumes() || !load.plan().order().isEmpty()) {
      execution.write(session -> prepare(session, execution, load, extract));
    }
    if (!load.plan().transform().orderedAsText().isEmpty()) {
      execution.write(session -> TextOrder.requireRealText(session, load));
    }
    return new RiskIsolation(
            execution, load, TargetStrategy.of(load).classify(load), extract.rows())
        .sparingBadRows(
            () -> execution.finish(session -> judge(session, execution, load, extract)));
  }

  private static void prepare(
      Session session, Execution execution, PlannedStep load, Extract extract) {
    Optional<Judgement> earlier = execution.state().find(session, Judgement.PART);
    if (earlier.isEmpty()) {
      TextOrder.requireNoDates(session, load);
      StagedRows.order(session, load, extract.recycled());
      Judge.written(load)
          .create(
              session,
              List.of(new Column(SystemColumn.ROW.sql(), load.dialect().conversions().bigint())));
      return;
    }
    CommittedChunks progress = PhaseResults.progress(session, execution);
    if (progress.next() != null) {
      Range committed = new Range(Long.MIN_VALUE + 1, progress.next() - 1);
      session.execute(
          "insert into %s select sl_row from %s s where %s"
              .formatted(
                  Judge.written(load),
                  StagedRows.ordered(load),
                  earlier.get().delta(load).hasRow("s." + SystemColumn.ROW, committed)));
      execution
          .state()
          .put(session, CommittedChunks.PART, new CommittedChunks(progress.counts(), null, true));
    }
  }

  private static PhaseResult judge(
      Session session, Execution execution, PlannedStep load, Extract extract) {
    ErrorHandling errors = load.step().errors();
    boolean thorough =
        errors.policy() != ErrorPolicy.FAIL_FAST
            || load.isDryRun()
            || load.resumes()
            || load.plan().referencesItself()
            || !load.transform().awaited().isEmpty()
            // A bad row stops its line, but the database never sees one that is superseded.
            || load.hasSemanticKey()
            || execution.state().find(session, RefusedWrites.PART).isPresent();
    Judge judge =
        new Judge(
            load,
            extract,
            TargetStrategy.of(load).classify(load),
            StackBearing.of(session, load, extract),
            PhaseResults.progress(session, execution).anyCommitted());
    Judgement judgement = judge.judge(session, thorough);
    if (!thorough && judgement.badRows() > 0 && errors.autoTrace()) {
      // An earlier row may break a constraint that the fast check leaves to the database.
      judgement = judge.judge(session, true);
    }
    LookupMisses.notes(session, load, judgement)
        .forEach(note -> execution.log().note(session, note));
    if (judgement.discarded() > 0) {
      execution
          .log()
          .note(
              session,
              Note.count(
                  "discarded",
                  "An earlier discard was applied to %s, counted as filtered."
                      .formatted(Plurals.count(judgement.discarded(), "row"))));
    }
    execution.state().put(session, Judgement.PART, judgement);
    return PhaseResults.done(session, execution);
  }
}
