package io.sluice.core.check;

import io.sluice.core.database.DatabaseException;
import io.sluice.core.plan.Layers;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Bisection;
import io.sluice.core.sql.Range;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Finds the rows for which an expression or a condition raises an error. Nothing is searched for
 * until a statement has failed, so a load without such rows pays nothing.
 */
public record RiskIsolation(Execution execution, PlannedStep load, Match match, Range rows) {

  /** Runs transactions that evaluate users' SQL, again and again until no row makes them fail. */
  public <T> T sparingBadRows(Supplier<T> work) {
    while (true) {
      try {
        return work.get();
      } catch (DatabaseException e) {
        if (!e.failure().isCausedByRows() || !isolate()) {
          throw e;
        }
      }
    }
  }

  private boolean isolate() {
    execution.write(session -> StagedRows.ordered(load).index(session, SystemColumn.ROW.sql()));
    MappedRows mapped = new MappedRows(load);
    boolean found = false;
    for (Layers.Risk risk : load.transform().layers().risks()) {
      found |= isolate(risk, mapped::transformed);
    }
    EffectiveRows effective = new EffectiveRows(load, match, Asides.NONE);
    for (Layers.Risk risk : load.checks().layers().risks()) {
      found |=
          isolate(
              risk,
              (refusals, range) ->
                  effective.withOnly(
                      List.of(risk.column()), "(" + mapped.query(refusals, range) + ")", refusals));
    }
    return found;
  }

  private boolean isolate(Layers.Risk risk, BiFunction<Refusals, Range, String> relation) {
    Refusals refusals = execution.trial(session -> Refusals.read(session, load));
    Function<Range, String> query =
        range ->
            "select count(%s) from %s r".formatted(risk.column(), relation.apply(refusals, range));
    List<Bisection.Culprit> culprits = execution.attempt().failingRows(rows, query);
    return execution.commit(
        session -> {
          long added = 0;
          for (Bisection.Culprit culprit : culprits) {
            added +=
                Refusals.add(
                    session,
                    load,
                    risk.rule(),
                    "select %d as sl_row".formatted(culprit.position()),
                    culprit.message());
          }
          return added > 0;
        });
  }
}
