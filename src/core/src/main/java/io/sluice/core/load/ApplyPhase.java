package io.sluice.core.load;

import io.sluice.core.SluiceException;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.delivery.Export;
import io.sluice.core.delivery.FileMoves;
import io.sluice.core.errorstack.write.StackWrite;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Leases;
import io.sluice.core.position.LoadedFiles;
import io.sluice.core.position.RememberedRows;
import io.sluice.core.position.SourcePositions;
import io.sluice.core.position.Watermarks;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.core.target.Chunk;
import io.sluice.core.target.CommittedChunks;
import io.sluice.core.target.RefusedWrites;
import io.sluice.core.target.StandInWrite;
import io.sluice.core.target.TargetWrite;
import io.sluice.core.target.WriteRefusedException;
import io.sluice.core.undo.journal.Journal;

/**
 * Commits the target's rows, the error stack, the watermark and the counts together; under {@code
 * resume}, chunk by chunk.
 */
final class ApplyPhase {
  /** A clash is put down to other writers this often, before its rows are searched for. */
  private static final int MOST_RECHECKS = 2;

  /** A write that keeps failing, with no row to blame, ends the step. */
  private static final int MOST_SETBACKS = 5;

  /** A steward has edited the error stack since the rows were judged. */
  private static final class StackEditedException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final Execution execution;
  private final PlannedStep load;
  private final Extract extract;
  private final Judgement judgement;
  private final TargetWrite write;
  private final Range positions;
  private CommittedChunks progress;

  private ApplyPhase(Session session, Execution execution) {
    this.execution = execution;
    this.load = execution.load(execution.state().get(session, StepState.PLAN));
    this.extract = execution.state().get(session, Extract.PART);
    this.judgement = execution.state().get(session, Judgement.PART);
    this.write = new TargetWrite(load, extract, judgement);
    this.positions = judgement.delta(load).positions(session, extract);
    this.progress = PhaseResults.progress(session, execution);
    if (!load.plan().meetsStandIn()) {
      write.requireDeletable(session);
    }
  }

  static PhaseResult perform(Execution execution) {
    ApplyPhase phase = execution.trial(session -> new ApplyPhase(session, execution));
    try {
      return phase.apply();
    } catch (WriteRefusedException e) {
      return execution.finish(session -> phase.setBack(session, e));
    } catch (StackEditedException e) {
      return execution.finish(
          session -> PhaseResults.of(session, execution, PhaseResult.Outcome.TARGET_CHANGED));
    }
  }

  private PhaseResult apply() {
    // The database knows nothing of stand-ins, and would refuse the rows that rest on them.
    boolean triesFirst =
        load.isDryRun() ? !load.plan().meetsStandIn() : load.resumes() && progress.next() == null;
    if (triesFirst && write.mayBeRefused()) {
      execution.trial(
          session -> {
            Chunk.all(load, positions, true).forEach(chunk -> write.write(session, chunk));
            return true;
          });
    }
    if (load.isDryRun()) {
      return execution.finish(this::pretend);
    }
    new Export(execution, load, judgement).upload();
    while (!nextChunk().last()) {
      progress = execution.commit(this::checkpoint);
      execution.attempt().stopIfRequested();
    }
    return execution.finish(this::complete);
  }

  private Chunk nextChunk() {
    return Chunk.next(load, progress.remaining(positions), progress.next() == null);
  }

  private CommittedChunks checkpoint(Session session) {
    Chunk chunk = nextChunk();
    CommittedChunks reached =
        new CommittedChunks(writeChunk(session, chunk), chunk.rows().last() + 1, true);
    RememberedRows.forgetFiltered(session, execution, load, judged(chunk.rows(), Verdict.FILTERED));
    RememberedRows.checkpoint(
        session,
        execution,
        load,
        judgement.delta(load).hasRow("s.sl_row", chunk.rows()),
        unloaded(chunk.rows()));
    new SourcePositions(execution)
        .checkpoint(
            session, load, judgement.delta(load).hasRow("s.sl_row", reached.remaining(positions)));
    execution.state().put(session, CommittedChunks.PART, reached);
    execution.log().progress(session, reached.counts());
    return reached;
  }

  private PhaseResult complete(Session session) {
    Counts counts = writeChunk(session, nextChunk());
    requireBalance(
        counts.rowsIn() == extract.counts().rowsIn() && counts.rowsOut() == counts.rowsIn(),
        counts);
    RememberedRows.forgetFiltered(session, execution, load, judged(Range.ALL, Verdict.FILTERED));
    Watermarks.commit(session, execution, load, extract, unloaded(Range.ALL));
    LoadedFiles.commit(session, execution, extract.files());
    new SourcePositions(execution).commit(session);
    new FileMoves(execution).commit(session);
    Journal.of(session, load).endStep();
    return end(session, counts);
  }

  /** The query for the numbers of the rows that do not reach the target. */
  private String unloaded(Range range) {
    return judged(range, Verdict.REJECTED, Verdict.HELD, Verdict.FILTERED);
  }

  private String judged(Range range, Verdict... verdicts) {
    JudgedRows delta = judgement.delta(load);
    return "select sl_row from %s where %s"
        .formatted(
            delta.table(),
            Sql.and(
                range.equals(Range.ALL) ? Sql.TRUE : delta.within(range), Verdict.isAny(verdicts)));
  }

  /** Writes a chunk's share of target and error stack, and returns the counts so far. */
  private Counts writeChunk(Session session, Chunk chunk) {
    StackWrite stack = new StackWrite(session, load, extract, judgement);
    requireUnedited(session);
    Journal.of(session, load).beginCommit();
    stack.readAhead(chunk);
    Counts counts = write.write(session, chunk);
    // Only now, so that no edit waits for the target's rows to be written.
    Leases.lock(session, Leases.ofErrorStack(load.run().mapping(), load.step().name()));
    requireUnedited(session);
    requireBalance(
        stack.write(chunk, counts) == counts.of(Count.REJECTED) + counts.of(Count.HELD), counts);
    if (extract.recycled() > 0) {
      RememberedRows.rememberRecycled(
          session,
          load,
          judgement.delta(load).hasRow("s.sl_row", chunk.rows()),
          unloaded(chunk.rows()));
    }
    return progress.counts().plus(counts);
  }

  private void requireUnedited(Session session) {
    if (!progress.anyCommitted() && RecyclePhase.isOutdated(session, execution)) {
      throw new StackEditedException();
    }
  }

  private PhaseResult pretend(Session session) {
    new StandInWrite(load, judgement).leaveFor(session, execution.mapping());
    new StackWrite(session, load, extract, judgement).trace(Sql.TRUE);
    long cleared =
        load.clears()
            ? session.number(
                "select count(*) from %s %s where %s"
                    .formatted(load.target(), load.checks().layers().alias(), load.cleared()))
            : judgement.missing();
    return end(session, judgement.counts().plus(Count.CLEARED, cleared));
  }

  private PhaseResult end(Session session, Counts counts) {
    Ending ending = Ending.of(session, load, extract, judgement, counts);
    execution.log().end(session, ending.status(), ending.message(), counts);
    return PhaseResults.done(session, execution);
  }

  private PhaseResult setBack(Session session, WriteRefusedException refusal) {
    int inARow =
        execution.state().find(session, RefusedWrites.PART).map(RefusedWrites::inARow).orElse(0)
            + 1;
    if (inARow > MOST_SETBACKS) {
      throw SluiceException.failed(
          "%s refuses the load, and no single row is to blame: %s"
              .formatted(load.plan().target().name(), refusal.getMessage()));
    }
    execution
        .state()
        .put(session, RefusedWrites.PART, new RefusedWrites(inARow, refusal.getMessage()));
    boolean mayBeOtherWriter =
        switch (refusal.reason()) {
          case ROW_COUNT -> true;
          case KEY_VIOLATION -> judgement.thorough();
          case OTHER -> false;
        };
    return PhaseResults.of(
        session,
        execution,
        mayBeOtherWriter && inARow <= MOST_RECHECKS
            ? PhaseResult.Outcome.TARGET_CHANGED
            : PhaseResult.Outcome.ROWS_REFUSED);
  }

  private void requireBalance(boolean balances, Counts counts) {
    if (!balances) {
      throw SluiceException.failed(
          "The rows do not add up, so this write was rolled back: %d were staged, against %s. This is a fault in Sluice; please report it"
              .formatted(extract.counts().rowsIn(), counts.byLabel()));
    }
  }
}
