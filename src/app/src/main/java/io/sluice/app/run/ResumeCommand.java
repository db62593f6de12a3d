package io.sluice.app.run;

import io.sluice.core.run.RunResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sluice resume}. */
@Command(
    name = "resume",
    description = "Carry on with a run that is suspended, was interrupted or ended in error.")
public final class ResumeCommand extends WaitingCommand {
  @Mixin RunArgument argument;

  @Override
  RunResult await(Runner runner) {
    return runner.resume(argument.name);
  }
}
