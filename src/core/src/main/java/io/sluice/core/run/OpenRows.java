package io.sluice.core.run;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import java.util.List;

/** The rows that one step of one run has put into its error stack. */
public record OpenRows(Session session, StepLog step) {

  /** The condition on an error stack for the rows that a run stored or last judged. */
  public static String ofRun(Syntax syntax, String runId) {
    return syntax.text(runId) + " in (run_id, last_run_id)";
  }

  /** Whether the step has written all its rows, to the target or to the error stack. */
  public boolean areWritten() {
    return session
        .list(
            "select result from %s where run_id = ? and step_name = ? and phase = 'apply' and result is not null"
                .formatted(session.database().work("job_log")),
            row -> Json.read(row.getString(1), Applied.class),
            step.runId(),
            step.step())
        .contains(new Applied("DONE"));
  }

  record Applied(String outcome) {}

  public long count(ErrorState state) {
    return ErrorStack.find(session, step.mapping(), step.step())
        .map(
            stack ->
                session.number(
                    "select count(*) from %s where state = ? and %s"
                        .formatted(
                            stack.sql(session), ofRun(session.dialect().syntax(), step.runId())),
                    state.label()))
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
