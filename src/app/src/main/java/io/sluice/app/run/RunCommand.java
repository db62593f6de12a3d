package io.sluice.app.run;

import io.sluice.app.command.ParameterOptions;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice run}. */
@Command(
    name = "run",
    description = "Validate a mapping, run it, and wait for its end.",
    footer = {"", "Example:", "  sluice run sales --param since=2025-01-01 --dry-run"})
public final class RunCommand extends WaitingCommand {
  @Parameters(paramLabel = "MAPPING", description = "The mapping's name.")
  String mapping;

  @Mixin ParameterOptions parameters;

  @Option(
      names = "--dry-run",
      description =
          "Give the counts and bad rows, run no pre, post or SQL step, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--from",
      paramLabel = "STEP",
      description = "Run this step, whatever its `when` says, and only those that come after it.")
  @Nullable String from;

  @Option(
      names = "--full",
      description = "Start watermarks anew, and read files again where that doubles no row.")
  boolean full;

  @Option(
      names = "--reuse",
      paramLabel = "RUN",
      description = "Take that run's kept extract instead of reading the source.")
  @Nullable String reuse;

  @Option(
      names = "--since",
      paramLabel = "VALUE",
      description = "Backfill: load the rows again whose watermark column has at least this value.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "VALUE",
      description =
          "Backfill: leave out the rows from this value on. The watermark stays where it is.")
  @Nullable String until;

  @Override
  RunResult await(Runner runner) {
    return runner.run(
        mapping,
        new RunOptions(
            dryRun ? Mode.DRY_RUN : Mode.RUN,
            parameters.values(),
            from,
            full,
            reuse,
            since,
            until));
  }
}
