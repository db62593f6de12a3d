package io.sluice.app.run;

import picocli.CommandLine.Parameters;

/** Names a run that has not ended, or that ended in error. */
final class RunArgument {
  @Parameters(
      paramLabel = "MAPPING|RUN",
      description =
          "A run's id, or a mapping, which stands for its oldest unfinished run, or else its failed one.")
  String name;
}
