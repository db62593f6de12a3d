package io.sluice.app.cli;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.SluiceException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns arguments into a command. Help and wrong usage are commands too, which need nothing. */
final class Parser {
  private Parser() {}

  static SluiceCommand parse(List<String> arguments) {
    List<CommandLine> path;
    try {
      path = commandLine(arguments).parseArgs(arguments.toArray(String[]::new)).asCommandLineList();
    } catch (ParameterException e) {
      return new Refusal(explain(e));
    }
    CommandLine last = path.get(path.size() - 1);
    if (path.get(0).isVersionHelpRequested()) {
      return new Answer("version", Version.number(), "sluice " + Version.number());
    }
    if (arguments.isEmpty() || path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      String help = last.getUsageMessage(Ansi.OFF).stripTrailing();
      return new Answer("help", help, help);
    }
    if (last.getCommand() instanceof SluiceCommand command) {
      return command;
    }
    return new Refusal(
        "`%s` needs a command: %s.%n%s"
            .formatted(
                nameOf(last), String.join(", ", last.getSubcommands().keySet()), more(last)));
  }

  /** Describing all commands takes picocli longer than most of them take to run. */
  private static CommandLine commandLine(List<String> arguments) {
    String first = arguments.isEmpty() ? "" : arguments.get(0);
    return Stream.of(RootCommand.class.getAnnotation(Command.class).subcommands())
        .filter(command -> command.getAnnotation(Command.class).name().equals(first))
        .findAny()
        .map(command -> new CommandLine(new RootOptions()).addSubcommand(command))
        .orElseGet(() -> new CommandLine(new RootCommand()))
        // A value that starts with @ is a value, not a file of further arguments.
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(24);
  }

  private static String explain(ParameterException fault) {
    String suggestion = "";
    if (fault instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      suggestion = " Did you mean '%s'?".formatted(unmatched.getSuggestions().get(0));
    }
    return "%s.%s%n%s".formatted(fault.getMessage(), suggestion, more(fault.getCommandLine()));
  }

  private static String more(CommandLine command) {
    return "See `%s --help`.".formatted(nameOf(command));
  }

  private static String nameOf(CommandLine command) {
    return command.getCommandSpec().qualifiedName();
  }

  private record Answer(String field, String value, String text) implements SluiceCommand {
    @Override
    public ExitStatus run(Context context) {
      context.output().document(Map.of(field, value));
      context.output().line(text);
      return ExitStatus.OK;
    }

    @Override
    public Needs needs() {
      return Needs.NOTHING;
    }
  }

  private record Refusal(String message) implements SluiceCommand {
    @Override
    public ExitStatus run(Context context) {
      throw SluiceException.invalid(message);
    }

    @Override
    public Needs needs() {
      return Needs.NOTHING;
    }
  }
}
