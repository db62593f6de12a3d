package io.sluice.app.steward;

import picocli.CommandLine.Command;

/** Groups the commands for the error stack. */
@Command(
    name = "errors",
    description = "Read, fix and discard rejected rows.",
    subcommands = {
      SummaryCommand.class,
      ListCommand.class,
      ShowCommand.class,
      FixCommand.class,
      DiscardCommand.class,
      UndoEditCommand.class,
      ExportCommand.class,
      ImportCommand.class
    })
public final class ErrorsCommand {}
