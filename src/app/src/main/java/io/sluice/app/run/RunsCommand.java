package io.sluice.app.run;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.command.Table;
import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Count;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.RunListing;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.spi.yaml.Suggestions;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice runs}. */
@Command(name = "runs", description = "List runs, newest first, or show one.")
public final class RunsCommand implements SluiceCommand {
  private static final int FOR_PEOPLE = 20;
  private static final int FOR_PROGRAMS = 1000;
  private static final List<Count> SHOWN =
      List.of(Count.READ, Count.INSERTED, Count.UPDATED, Count.REJECTED);
  private static final DateTimeFormatter LOCAL_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(ZoneId.systemDefault());

  @Parameters(
      arity = "0..1",
      paramLabel = "MAPPING|RUN",
      description = "Only this mapping's runs, or this run with its steps.")
  @Nullable String name;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description =
          "At most this many. Default: " + FOR_PEOPLE + ", or " + FOR_PROGRAMS + " with --json.")
  @Nullable Integer limit;

  @Override
  public ExitStatus run(Context context) {
    int most =
        Objects.requireNonNullElse(limit, context.output().json() ? FOR_PROGRAMS : FOR_PEOPLE);
    if (most < 1) {
      throw SluiceException.invalid("--limit must be at least 1.");
    }
    AuditTrail trail = new AuditTrail(context.project());
    RunListing listing = new RunListing(context.project());
    List<RunSummary> runs = trail.runs(name, 0, most);
    List<String> mappings = context.project().folder().mappingNames();
    if (runs.isEmpty() && name != null && !mappings.contains(name)) {
      RunResult run = trail.result(trail.find(name).orElseThrow(() -> unknown(mappings)));
      context.output().document(List.of(listing.json(run)));
      new RunReport(context.project(), run).show(context.output());
      return ExitStatus.OK;
    }
    List<RunResult> results = runs.stream().map(trail::result).toList();
    context.output().document(results.stream().map(listing::json).toList());
    if (results.isEmpty()) {
      context.output().line("No runs yet. Start one with `sluice run MAPPING`.");
    } else {
      context.output().table(table(results));
    }
    if (limit == null && results.size() == most) {
      context.output().note("These are the newest %d. --limit shows more.".formatted(most));
    }
    return ExitStatus.OK;
  }

  private SluiceException unknown(List<String> mappings) {
    return SluiceException.invalid(
        "There is no mapping or run '%s'. %s"
            .formatted(name, Suggestions.suggest(String.valueOf(name), mappings)));
  }

  private static Table table(List<RunResult> results) {
    List<String> headings =
        new ArrayList<>(List.of("run", "mapping", "mode", "status", "started", "took"));
    SHOWN.forEach(count -> headings.add(count.label()));
    Table table = new Table(headings);
    for (RunResult result : results) {
      RunSummary run = result.run();
      Instant end = run.endedAt();
      List<Object> row =
          new ArrayList<>(
              List.of(
                  run.id(),
                  run.mapping(),
                  run.mode().label(),
                  run.status().label(),
                  LOCAL_TIME.format(run.startedAt()),
                  end == null ? "" : RunReport.duration(Duration.between(run.startedAt(), end))));
      SHOWN.forEach(count -> row.add(RunReport.total(result, count)));
      table.row(row.toArray());
    }
    return table;
  }
}
