package io.sluice.core.errorstack.supersession;

import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Refusals;
import io.sluice.core.check.RiskIsolation;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.BroughtKeys;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.intake.ReenteredRows;
import io.sluice.core.errorstack.intake.StackIntake;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Unit;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Range;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import io.sluice.core.target.TargetStrategy;
import java.util.Map;
import java.util.TreeMap;

/**
 * Works out again the keys of open rows where the stored ones may be wrong: after a fix, after a
 * change to the mapping's key, and where a lookup may by now find something else. While the rows
 * are mapped, it also finds the {@link OpenSlice}.
 */
public final class Rekeying {
  /** The plan for open rows, where the step's own does not know their parameters' values. */
  public static final StepState.Part<LoadPlan> PLAN =
      new StepState.Part<>("plan of open rows", LoadPlan.class);

  private Rekeying() {}

  public static void run(Execution execution, PlannedStep whole, ErrorStack stack) {
    Keys keys = whole.plan().keys();
    boolean newSignature = !stack.keySignature().equals(keys.signature());
    boolean sliced = OpenSlice.applies(whole);
    String doubtful =
        Sql.or(
            newSignature || sliced || keys.columns().stream().anyMatch(MappedColumn::looksUp)
                ? Sql.TRUE
                : Sql.FALSE,
            stack.hasFixes() ? "fixed_at is not null" : Sql.FALSE,
            execution.database().read(new ReenteredRows(whole, stack)::newlyKeyed));
    if (doubtful.equals(Sql.FALSE)) {
      return;
    }
    LoadPlan plan =
        execution
            .database()
            .read(session -> execution.state().find(session, PLAN))
            .orElse(whole.plan());
    PlannedStep load = execution.load(plan).aside("keys");
    long rows =
        execution.commit(
            session -> {
              Refusals.create(session, load);
              return new StackIntake(load, stack).stageAlone(session, doubtful);
            });
    new RiskIsolation(execution, load, TargetStrategy.of(load).classify(load), new Range(-rows, -1))
        .sparingBadRows(
            () ->
                execution.commit(
                    session -> {
                      new MappedRows(load).store(session, Refusals.read(session, load));
                      if (sliced) {
                        new OpenSlice(whole).find(session, execution.mapping(), stack, load);
                      }
                      stack.rekeyed(session, keys.signature());
                      return update(session, load, stack);
                    }));
  }

  private static long update(Session session, PlannedStep load, ErrorStack stack) {
    Keys keys = load.plan().keys();
    String rekeyed =
        """
        (select m.sl_error_id, m.sl_key, m.sl_line_key, m.sl_unit, %s as sl_source_key
        from (select sl_row as sl_hit, sl_error_id, sl_line_key, %s as sl_unit, %s as sl_key from %s m) m join %s s on s.sl_row = m.sl_hit)"""
            .formatted(
                keys.sourceKey(),
                load.unit().isPresent() ? Unit.COLUMN : load.texts().none(),
                Sql.when(Sql.not(load.transform().hasPlaceholder(keys.names())), keys.rowKey()),
                new MappedRows(load).relation(),
                StagedRows.inOrder(load));
    Map<String, String> assignments =
        new TreeMap<>(
            Map.of(
                "row_key",
                "s.sl_key",
                "source_key",
                "s.sl_source_key",
                "line_key",
                "s.sl_line_key"));
    if (stack.isWide()) {
      assignments.put("unit_key", "s.sl_unit");
    }
    Conversions conversions = load.dialect().conversions();
    new BroughtKeys(stack, keys.names())
        .rekeyed(
            session,
            "select t.arrival from %s t join %s s on t.id = s.sl_error_id where %s"
                .formatted(
                    stack.sql(session),
                    rekeyed,
                    conversions.differ("t.row_key", "s.sl_key", conversions.text())));
    String changes =
        Sql.or(
            assignments.entrySet().stream()
                .map(
                    set ->
                        conversions.differ("t." + set.getKey(), set.getValue(), conversions.text()))
                .toList());
    return session.execute(
        load.syntax()
            .update(
                stack.sql(session),
                assignments,
                rekeyed,
                Sql.and("t.id = s.sl_error_id", changes)));
  }
}
