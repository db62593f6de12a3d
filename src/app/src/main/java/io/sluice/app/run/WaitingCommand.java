package io.sluice.app.run;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.run.RunResult;
import java.util.function.Function;

/** A command that waits for a run, and whose exit status is the run's. */
public abstract class WaitingCommand implements SluiceCommand {
  abstract RunResult await(Runner runner);

  @Override
  public final ExitStatus run(Context context) {
    return report(context, this::await);
  }

  public static ExitStatus report(Context context, Function<Runner, RunResult> wait) {
    RunReport report = await(context, wait);
    report.show(context.output());
    return report.exitStatus();
  }

  public static RunReport await(Context context, Function<Runner, RunResult> wait) {
    RunResult result = wait.apply(new Runner(context.host(), context.output(), context.user()));
    return new RunReport(context.project(), result);
  }

  @Override
  public final Needs needs() {
    return Needs.ENGINE;
  }
}
