package io.sluice.app.cli;

import io.sluice.app.design.BpmnCommand;
import io.sluice.app.design.DeployCommand;
import io.sluice.app.design.PlanCommand;
import io.sluice.app.design.SchemaCommand;
import io.sluice.app.design.ValidateCommand;
import io.sluice.app.run.AbortCommand;
import io.sluice.app.run.ReplayCommand;
import io.sluice.app.run.ResumeCommand;
import io.sluice.app.run.ReviewsCommand;
import io.sluice.app.run.RunCommand;
import io.sluice.app.run.RunsCommand;
import io.sluice.app.run.StopCommand;
import io.sluice.app.starter.DemoCommand;
import io.sluice.app.starter.InitCommand;
import io.sluice.app.steward.ErrorsCommand;
import io.sluice.app.steward.PurgeCommand;
import io.sluice.app.steward.TraceCommand;
import io.sluice.app.web.ServeCommand;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The list of commands, and the options that all of them take. */
@Command(
    name = "sluice",
    description = "Loads data into SQL tables through Camunda 8, and never loses a row.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "New here? Try `sluice demo`. `sluice COMMAND --help` tells more about a command.",
      "Exit status: 0 success or warning, 1 error, 2 wrong usage or mapping, 3 suspended."
    },
    subcommands = {
      DemoCommand.class,
      InitCommand.class,
      ValidateCommand.class,
      PlanCommand.class,
      RunCommand.class,
      ReplayCommand.class,
      ResumeCommand.class,
      StopCommand.class,
      AbortCommand.class,
      RunsCommand.class,
      ErrorsCommand.class,
      ReviewsCommand.class,
      TraceCommand.class,
      PurgeCommand.class,
      BpmnCommand.class,
      DeployCommand.class,
      SchemaCommand.class,
      ServeCommand.class,
      CompletionCommand.class,
    })
final class RootCommand {
  @Option(
      names = "--project",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The folder with sluice.yaml. Default: the current one.")
  @Nullable Path project;

  @Option(
      names = "--json",
      arity = "0",
      scope = ScopeType.INHERIT,
      description = "Write the result as one JSON document.")
  boolean json;

  @Option(
      names = "--verbose",
      arity = "0",
      scope = ScopeType.INHERIT,
      description = "Copy the log to standard error.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;
}
