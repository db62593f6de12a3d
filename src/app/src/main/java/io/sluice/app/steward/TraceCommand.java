package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.steward.KeptRow;
import io.sluice.core.steward.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows rows from temporary storage. */
@Command(name = "trace", description = "Show rows as they stood at each point that a step kept.")
public final class TraceCommand implements SluiceCommand {
  @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
  String run;

  @Parameters(index = "1", paramLabel = "STEP", description = "A step that has `keep`.")
  String step;

  @Option(names = "--row", paramLabel = "N", description = "Only the Nth row of the input.")
  @Nullable Long position;

  @Option(names = "--line", paramLabel = "N", description = "Only the row on this line of a file.")
  @Nullable Long line;

  @Option(
      names = "--where",
      paramLabel = "COLUMN=VALUE",
      description = "Only rows that have this value at some point. May be repeated.")
  List<String> where = new ArrayList<>();

  @Mixin Paging paging;

  record TracedRow(
      long position,
      @Nullable String file,
      @Nullable Long line,
      @Nullable String outcome,
      List<Reason> reasons,
      Map<String, Map<String, @Nullable String>> after) {}

  @Override
  public ExitStatus run(Context context) {
    Trace trace = Trace.of(context.project(), run, step);
    Trace.Filter filter = new Trace.Filter(position, line, Selection.pairs(where));
    Output output = context.output();
    long limit = paging.limit(output);
    if (output.json()) {
      JsonArrays.stream(
          output, item -> trace.forEach(filter, limit, row -> item.accept(json(row))));
      return ExitStatus.OK;
    }
    long shown = trace.forEach(filter, limit, row -> print(output, row));
    if (shown == 0) {
      output.line("No kept row matches.");
    } else if (shown == limit) {
      output.line("There may be more: choose with --row, --line or --where, or raise --limit.");
    }
    return ExitStatus.OK;
  }

  private static TracedRow json(KeptRow row) {
    Map<String, Map<String, @Nullable String>> points = new LinkedHashMap<>();
    row.values().forEach((point, values) -> points.put(point.keyword(), values));
    return new TracedRow(
        row.position(), row.file(), row.line(), row.outcome(), row.reasons(), points);
  }

  private static void print(Output output, KeptRow row) {
    output.line(
        (row.position() < 0 ? "A row from the error stack" : "Row " + row.position())
            + (row.file() == null ? "" : "  " + row.file() + ":" + row.line())
            + (row.outcome() == null ? "" : "  " + row.outcome()));
    row.values()
        .forEach(
            (point, values) ->
                output.line("    %-10s %s".formatted(point.keyword(), Words.values(values))));
    ShowCommand.printReasons(output, row.reasons());
  }
}
