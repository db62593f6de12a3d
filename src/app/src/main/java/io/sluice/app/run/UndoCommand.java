package io.sluice.app.run;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.undo.Undo;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice undo}. */
@Command(
    name = "undo",
    description = "Take a run back: its rows, its error rows, and what it has marked as read.")
public final class UndoCommand implements SluiceCommand {
  @Parameters(paramLabel = "RUN", description = "The run's id, as `sluice runs` lists it.")
  String run;

  @Option(
      names = "--dry-run",
      description = "Say what would be undone and what cannot be, and change nothing.")
  boolean dryRun;

  @Override
  public ExitStatus run(Context context) {
    RunReport report =
        new RunReport(
            context.project(), new Undo(context.project()).perform(run, dryRun, context.user()));
    report.show(context.output());
    return report.exitStatus();
  }
}
