package io.sluice.app.design;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.ParameterOptions;
import io.sluice.app.command.Preflight;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.flow.Flows;
import io.sluice.core.load.StepExplanation;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Review;
import io.sluice.core.mapping.SqlStep;
import io.sluice.workers.runtime.Mappings;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code sluice plan}. */
@Command(name = "plan", description = "Show a mapping's checks, SQL and repeatability.")
public final class PlanCommand implements SluiceCommand {
  @Parameters(paramLabel = "MAPPING", description = "The mapping's name.")
  String name;

  @Mixin ParameterOptions parameters;

  /** A step has {@code sql} or {@code load}, unless it checks a table. */
  record PlannedStep(
      String name,
      @Nullable String when,
      @Nullable String sql,
      @Nullable StepExplanation load,
      @Nullable Review review) {}

  record Plan(String mapping, List<Flows.Label> flow, List<PlannedStep> steps) {}

  @Override
  public ExitStatus run(Context context) {
    Mapping mapping = context.project().folder().mapping(name);
    Map<String, StepExplanation> loads =
        Preflight.of(() -> Mappings.validate(context.project(), mapping, parameters.values()))
            .stream()
            .collect(Collectors.toMap(StepExplanation::step, load -> load));
    List<PlannedStep> steps =
        mapping.steps().stream()
            .map(
                step ->
                    new PlannedStep(
                        step.name(),
                        step.when(),
                        step instanceof SqlStep sql ? sql.sql() : null,
                        loads.get(step.name()),
                        step instanceof LoadStep load ? load.errors().review() : null))
            .toList();
    Plan plan = new Plan(name, Flows.labels(mapping), steps);
    context.output().document(plan);
    new PlanText(context.output()).write(mapping, plan);
    return ExitStatus.OK;
  }
}
