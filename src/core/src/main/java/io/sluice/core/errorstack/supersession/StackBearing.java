package io.sluice.core.errorstack.supersession;

import io.sluice.core.check.Asides;
import io.sluice.core.check.EarlierRows;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.BroughtKeys;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.intake.Discards;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Rule;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;

/** How a step's error stack bears on the judging of its rows. */
public record StackBearing(PlannedStep load, Extract extract, ErrorStack stack, Discards discards)
    implements EarlierRows {
  public static StackBearing of(Session session, PlannedStep load, Extract extract) {
    ErrorStack stack = load.errorStack(session).orElseThrow();
    return new StackBearing(load, extract, stack, new Discards(load, stack));
  }

  @Override
  public boolean findReplaced(Session session, boolean anyDiscarded) {
    return new Supersession(load, extract, stack, anyDiscarded).find(session);
  }

  @Override
  public boolean mayHaveDiscards(Session session) {
    return discards.mayExist(session);
  }

  @Override
  public long findDiscarded(Session session, JudgedRows delta) {
    return discards.findMore(session, delta);
  }

  /** Where nobody can tell which of two rows is newer, a steward decides. */
  @Override
  public void rejectUnsure(Session session, JudgedRows delta) {
    BroughtKeys brought = new BroughtKeys(stack, load.plan().keys().names());
    if (!brought.anyRekeyed(session)) {
      return;
    }
    Rule key =
        load.plan().checks().uniques().stream()
            .filter(Checks.Unique::updateKey)
            .findFirst()
            .orElseThrow()
            .rule();
    delta.reject(
        session,
        key.where(Sql.FALSE, load.texts().literal(Reason.MAY_BE_OLDER)),
        delta.hits(
            Sql.and(
                Verdict.isAny(Verdict.UPDATE, Verdict.DELETE),
                "sl_error_id in (%s)".formatted(brought.unsure(session)))));
  }

  @Override
  public String leftOpen(Session session, Asides asides) {
    return "(select line_key, row_key%s from %s o where %s and batch <> %d and %s)"
        .formatted(
            load.unit().isPresent() ? ", unit_key" : "",
            stack.sql(session),
            ErrorState.IS_OPEN,
            extract.batch(),
            asides.isCurrent(load, "o.id"));
  }
}
