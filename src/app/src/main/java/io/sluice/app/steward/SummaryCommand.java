package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.command.Table;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.StepSummary;
import io.sluice.core.mapping.Mapping;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "summary", description = "Count the open rows by step and reason.")
final class SummaryCommand implements SluiceCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "MAPPING",
      description = "The mapping's name. Default: all.")
  @Nullable String name;

  @Option(names = "--step", paramLabel = "STEP", description = "Only this step's rows.")
  @Nullable String step;

  @Override
  public ExitStatus run(Context context) {
    if (name == null) {
      return new ProjectSummary(context, step).show();
    }
    Mapping mapping = context.project().folder().mapping(name);
    List<StepSummary> steps = new ErrorReader(context.project()).summary(mapping, step);
    Output output = context.output();
    output.document(ErrorJson.summary(mapping, steps));
    if (steps.isEmpty()) {
      output.line("No open rows.");
      return ExitStatus.OK;
    }
    Table table = new Table("STEP", "KIND", "CHECK", "ROWS", "FOR EXAMPLE");
    for (StepSummary summary : steps) {
      for (StepSummary.Group group : summary.reasons()) {
        table.row(summary.step(), group.kind(), group.check(), group.rows(), group.example());
      }
      if (summary.held() > 0) {
        table.row(summary.step(), "held", null, summary.held(), ErrorRow.WHY_HELD);
      }
    }
    output.table(table);
    long found = steps.stream().mapToLong(StepSummary::found).sum();
    output.line(
        "\n%s. Next: sluice errors list %s"
            .formatted(
                Words.count(steps.stream().mapToLong(StepSummary::open).sum(), "open row")
                    + (found == 0 ? "" : " and " + Words.count(found, "finding")),
                mapping.name()));
    return ExitStatus.OK;
  }
}
