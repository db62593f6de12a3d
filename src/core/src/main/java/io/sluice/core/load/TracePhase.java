package io.sluice.core.load;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Judgement;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.write.StackWrite;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.mapping.ErrorHandling;
import io.sluice.core.mapping.ErrorPolicy;
import io.sluice.core.plan.Input;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.core.target.RefusedWrites;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Ends a terminated step in error. Its bad rows are kept for reading, and nothing else changes. */
final class TracePhase {
  private final Session session;
  private final Execution execution;
  private final PlannedStep load;
  private final Extract extract;
  private final Judgement judgement;

  private TracePhase(Session session, Execution execution) {
    this.session = session;
    this.execution = execution;
    this.load = execution.load(execution.state().get(session, StepState.PLAN));
    this.extract = execution.state().get(session, Extract.PART);
    this.judgement = execution.state().get(session, Judgement.PART);
  }

  static PhaseResult perform(Execution execution) {
    return execution.finish(session -> new TracePhase(session, execution).terminate());
  }

  private PhaseResult terminate() {
    Counts counts =
        extract
            .counts()
            .plus(Count.REJECTED, judgement.counts().of(Count.REJECTED))
            .plus(Count.HELD, judgement.counts().of(Count.HELD));
    String untouched =
        PhaseResults.progress(session, execution).anyCommitted() ? "" : " Nothing was loaded.";
    PhaseResults.fail(session, execution, PhaseResults.sentence(traceCause()) + untouched, counts);
    return PhaseResults.done(session, execution);
  }

  private String traceCause() {
    ErrorHandling errors = load.step().errors();
    StackWrite stack = new StackWrite(session, load, extract, judgement);
    if (judgement.badRows() > 0 && !errors.policy().loadsValidRows()) {
      JudgedRows delta = judgement.delta(load);
      Verdict worst = judgement.counts().of(Count.REJECTED) > 0 ? Verdict.REJECTED : Verdict.HELD;
      long first =
          session.number(
              "select min(sl_row) from %s where %s"
                  .formatted(
                      delta.table(), Sql.and(delta.within(Range.ALL), Verdict.isAny(worst))));
      if (errors.policy() == ErrorPolicy.FAIL_AND_TRACE || errors.autoTrace()) {
        stack.trace(SystemColumn.ROW + " = " + first);
      }
      return whereIs(first) + " " + whatIsWrong(delta, first);
    }
    String termination = judgement.termination();
    if (termination != null) {
      stack.trace(Sql.TRUE);
      return termination;
    }
    return "%s refused a row: %s With 'auto_trace: true', Sluice would find which"
        .formatted(
            load.plan().target().name(),
            PhaseResults.sentence(execution.state().get(session, RefusedWrites.PART).message()));
  }

  /** A row's file and line, or else its key, or else its values. */
  private String whereIs(long row) {
    Input input = load.plan().input();
    List<Integer> key =
        load.plan().keys().columns().stream()
            .flatMap(filled -> filled.inputs().stream())
            .distinct()
            .toList();
    Map<String, String> values = new LinkedHashMap<>();
    (key.isEmpty() ? IntStream.range(0, input.columns().size()).boxed() : key.stream())
        .limit(8)
        .forEach(
            column -> values.put(input.names().get(column), input.arrived(column, load.dialect())));
    return session
        .first(
            "select sl_file, sl_line, %s from %s staged where sl_row = %d"
                .formatted(load.texts().shown(values), StagedRows.inOrder(load), row),
            found ->
                found.getString(1) == null
                    ? "The row with " + found.getString(3)
                    : "%s, line %d,".formatted(found.getString(1), found.getLong(2)))
        .orElseThrow();
  }

  private String whatIsWrong(JudgedRows delta, long row) {
    return session
        .first(
            "select %s from %s where sl_row = %d and %s"
                .formatted(
                    load.texts().jsonArray(SystemColumn.REASONS.sql()),
                    delta.table(),
                    row,
                    Verdict.isAny(Verdict.REJECTED)),
            found ->
                Reason.listOf(found.getString(1)).stream()
                    .map(
                        reason ->
                            "%s (%s): %s"
                                .formatted(reason.check(), reason.kind(), reason.message()))
                    .collect(Collectors.joining("; and ", "fails ", "")))
        .orElse("is held behind an open row with its semantic_key or unit");
  }
}
