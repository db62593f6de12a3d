package io.sluice.app.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that all commands take. */
@Command(
    name = "sluice",
    description = "Loads data into SQL tables through Camunda 8, and never loses a row.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "New here? Try `sluice demo`. `sluice COMMAND --help` tells more about a command.",
      "Exit status: 0 success or warning, 1 error, 2 wrong usage or mapping, 3 suspended."
    })
class RootOptions {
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
