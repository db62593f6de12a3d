package io.sluice.core.load;

import io.sluice.core.check.Asides;
import io.sluice.core.check.Judge;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.MappedRows;
import io.sluice.core.check.Refusals;
import io.sluice.core.check.RowCheckQuery;
import io.sluice.core.database.TableColumn;
import io.sluice.core.load.StepExplanation.Check;
import io.sluice.core.load.StepExplanation.Fill;
import io.sluice.core.load.StepExplanation.Statement;
import io.sluice.core.mapping.ErrorPolicy;
import io.sluice.core.mapping.Limit;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.Input;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.LoadPlan;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.Rule;
import io.sluice.core.sql.Range;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.TargetStrategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a plan into words, and shows its SQL. */
final class Explainer {
  private Explainer() {}

  static StepExplanation explain(PlannedStep load, String source) {
    LoadPlan plan = load.plan();
    return new StepExplanation(
        load.step().name(),
        load.step().strategy().keyword(),
        source,
        plan.target().name().toString(),
        null,
        plan.keys().names(),
        plan.target().columns().stream()
            .map(column -> new Fill(column.name(), column.type().sql(), fill(plan, column)))
            .toList(),
        checks(load),
        plan.keys().feeders(),
        statements(load),
        removes(load.step()));
  }

  static StepExplanation unplanned(LoadStep step, String source, String why) {
    Keys.Feeders none = new Keys.Feeders(List.of(), List.of(), List.of(), List.of());
    return new StepExplanation(
        step.name(),
        step.strategy().keyword(),
        source,
        step.target(),
        why,
        List.of(),
        List.of(),
        List.of(),
        none,
        List.of(),
        null);
  }

  private static @Nullable String removes(LoadStep step) {
    if (!step.replacesRows()) {
      return null;
    }
    String slice = step.deleteWithin() == null ? "" : " where " + step.deleteWithin();
    return "%s, unless more than %s of the input is rejected"
        .formatted(
            step.clearTarget()
                ? "all rows" + slice
                : "the missing rows%s%s, up to %s"
                    .formatted(
                        slice,
                        step.deleteBy().isEmpty() ? "" : ", by marking them",
                        step.maxDelete()),
            Objects.requireNonNullElse(step.errors().max(), Limit.MOSTLY_BAD));
  }

  private static String fill(LoadPlan plan, TableColumn column) {
    return plan.transform()
        .find(column.name())
        .map(MappedColumn::from)
        .orElse(
            switch (column.fill()) {
              case NULL -> "(null)";
              case CONSTANT, VARYING -> "(default)";
              case IDENTITY -> "(identity)";
              case COMPUTED -> "(computed)";
            });
  }

  /** Leaves out the rules that cannot apply to new rows, and those that only say that SQL runs. */
  private static List<Check> checks(PlannedStep load) {
    LoadPlan plan = load.plan();
    Stream<Check> rules =
        plan.rules().stream()
            .filter(rule -> rule.kind() != Rule.Kind.NODE || !rule.description().isEmpty())
            .filter(
                rule -> rule.kind() != Rule.Kind.DATABASE || rule.equals(plan.checks().refused()))
            .filter(rule -> rule.kind() != Rule.Kind.MALFORMED || load.step().source().isText())
            .filter(
                rule ->
                    rule.kind() != Rule.Kind.TYPE
                        || plan.input().arrivesAsText()
                        || !rule.condition().contains(Input.KEPT_TEXT))
            .map(
                rule ->
                    new Check(rule.kindName(), rule.name(), rule.columns(), rule.description()));
    return Stream.concat(
            rules,
            load.unit().stream()
                .map(
                    unit ->
                        new Check(
                            "unit",
                            "errors.unit",
                            unit.columns(),
                            "rows with the same values load together or not at all")))
        .toList();
  }

  private static List<Statement> statements(PlannedStep load) {
    List<Statement> statements = new ArrayList<>();
    Refusals none = new Refusals(load, Set.of());
    if (!load.plan().transform().trivial()) {
      statements.add(
          new Statement("Map the staged rows", new MappedRows(load).query(none, Range.ALL)));
    }
    TargetStrategy strategy = TargetStrategy.of(load);
    JudgedRows delta = Judge.delta(load, false);
    RowCheckQuery screen =
        new RowCheckQuery(
            delta,
            strategy.classify(load),
            none,
            Asides.NONE,
            load.step().errors().policy() != ErrorPolicy.FAIL_FAST);
    screen.uniques().stream()
        .filter(Checks.Unique::betweenRows)
        .forEach(
            unique ->
                statements.add(
                    new Statement(
                        "Find rows that share " + unique.rule().name(),
                        screen.twinsQuery(unique))));
    statements.add(new Statement("Judge every row", screen.query()));
    strategy
        .statements(delta)
        .explain()
        .forEach((purpose, sql) -> statements.add(new Statement(purpose, sql)));
    return statements;
  }
}
