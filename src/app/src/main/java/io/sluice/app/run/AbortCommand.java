package io.sluice.app.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.command.SluiceCommand.Needs;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sluice abort}. */
@Command(
    name = "abort",
    description =
        "Cancel a run, or give up a failed one, and clean up. What it has committed stays.")
public final class AbortCommand implements SluiceCommand {
  @Mixin RunArgument argument;

  record AbortJson(@JsonUnwrapped RunJson.Outcome outcome, long committed) {}

  @Override
  public ExitStatus run(Context context) {
    RunResult result = context.host().runtime().abort(argument.name);
    context.output().document(new AbortJson(result.json(), result.committedRows()));
    new RunReport(context.project(), result).outcome(context.output());
    if (result.status() == Status.ERROR) {
      context.output().line("\nThe run is given up, and no longer stands in the way of a new one.");
    }
    context.output().line("\nCommitted rows that stay in the targets: " + result.committedRows());
    return ExitStatus.OK;
  }

  @Override
  public Needs needs() {
    return Needs.ENGINE;
  }
}
