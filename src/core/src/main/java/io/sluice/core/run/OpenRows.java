package io.sluice.core.run;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.JobLog;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import java.util.List;
import java.util.stream.Stream;

/** The rows that one step of one run has put into its error stack. */
public record OpenRows(Session session, StepLog step) {

  /** Whether the step has written all its rows, to the target or to the error stack. */
  public boolean areWritten() {
    return new JobLog(session, step.runId())
        .ended("apply").stream()
            .filter(job -> job.step().equals(step.step()))
            .flatMap(job -> Stream.ofNullable(job.result()))
            .anyMatch(result -> Json.read(result, Applied.class).equals(new Applied("DONE")));
  }

  record Applied(String outcome) {}

  public long count(ErrorState state) {
    return ErrorStack.find(session, step.mapping(), step.step())
        .map(stack -> stack.count(session, state, step.runId()))
        .orElse(0L);
  }

  /**
   * Records load and replay as one result, in which each row counts once, by the end that it has
   * met since. A discarded row is filtered, and one that another run has closed is superseded.
   */
  void addReplayTo(Retake load) {
    StepResult replay = step.read(session).orElseThrow();
    if (replay.equals(load.earlier())) {
      return;
    }
    Counts counts = load.earlier().counts();
    for (Count count :
        List.of(
            Count.FILTERED,
            Count.INSERTED,
            Count.UPDATED,
            Count.UNCHANGED,
            Count.DELETED,
            Count.SUPERSEDED)) {
      counts = counts.plus(count, replay.counts().of(count));
    }
    counts =
        counts
            .plus(Count.REJECTED, count(ErrorState.REJECTED) - counts.of(Count.REJECTED))
            .plus(Count.HELD, count(ErrorState.HELD) - counts.of(Count.HELD));
    long closed = counts.rowsIn() - counts.rowsOut();
    long discarded = Math.min(closed, count(ErrorState.DISCARDED));
    counts =
        closed < 0
            ? counts.plus(Count.RECYCLED, -closed)
            : counts.plus(Count.FILTERED, discarded).plus(Count.SUPERSEDED, closed - discarded);
    load.notes().forEach(note -> step.note(session, note));
    boolean warns =
        replay.status() == Status.SUCCESS && new StepNotes(session, step.runId()).warn(step.step());
    boolean keepsMessage = replay.message() == null && load.earlier().status() != Status.ERROR;
    step.end(
        session,
        warns ? Status.WARNING : replay.status(),
        keepsMessage ? load.earlier().message() : replay.message(),
        counts);
  }
}
