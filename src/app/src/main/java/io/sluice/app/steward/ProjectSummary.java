package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.Table;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.StepSummary;
import io.sluice.core.mapping.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The open rows of all mappings. One that cannot be read hides none of the others. */
record ProjectSummary(Context context, @Nullable String step) {
  record Document(long open, List<ErrorJson.Summary> mappings, Map<String, String> unread) {}

  ExitStatus show() {
    if (step != null) {
      throw SluiceException.invalid(
          "--step needs a mapping, as in `sluice errors summary MAPPING --step %s`"
              .formatted(step));
    }
    List<ErrorJson.Summary> summaries = new ArrayList<>();
    Map<String, String> unread = new TreeMap<>();
    for (String name : context.project().folder().mappingNames()) {
      try {
        Mapping mapping = context.project().folder().mapping(name);
        summaries.add(
            ErrorJson.summary(mapping, new ErrorReader(context.project()).summary(mapping, null)));
      } catch (SluiceException e) {
        unread.put(name, e.getMessage());
      }
    }
    summaries.removeIf(summary -> summary.steps().isEmpty());
    long open = summaries.stream().mapToLong(ErrorJson.Summary::open).sum();
    Output output = context.output();
    output.document(new Document(open, summaries, unread));
    if (summaries.isEmpty()) {
      output.line("No open rows.");
    } else {
      output.table(table(summaries));
      output.line(
          "\n%s. Next: sluice errors list %s"
              .formatted(Words.count(open, "open row"), summaries.get(0).mapping()));
    }
    unread.forEach((name, reason) -> output.note("%s is not counted: %s".formatted(name, reason)));
    return unread.isEmpty() ? ExitStatus.OK : ExitStatus.ERROR;
  }

  private static Table table(List<ErrorJson.Summary> summaries) {
    Table table = new Table("MAPPING", "STEP", "KIND", "CHECK", "ROWS");
    for (ErrorJson.Summary summary : summaries) {
      for (StepSummary step : summary.steps()) {
        step.reasons()
            .forEach(
                group ->
                    table.row(
                        summary.mapping(), step.step(), group.kind(), group.check(), group.rows()));
        if (step.held() > 0) {
          table.row(summary.mapping(), step.step(), "held", null, step.held());
        }
      }
    }
    return table;
  }
}
