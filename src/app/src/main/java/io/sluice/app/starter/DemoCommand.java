package io.sluice.app.starter;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.host.Host;
import io.sluice.app.host.Log;
import io.sluice.app.host.ProjectLock;
import io.sluice.app.run.RunReport;
import io.sluice.app.run.Runner;
import io.sluice.core.SluiceException;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code sluice demo}. */
@Command(
    name = "demo",
    description = {
      "Create the example project, and run its story.",
      "Run again, it moves the old database and the files that you changed to earlier/."
    })
public final class DemoCommand implements SluiceCommand {
  private static final String DEFAULT_FOLDER = "sluice-demo";

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The project's folder. Default: " + DEFAULT_FOLDER + ".")
  @Nullable Path directory;

  record Result(Path project, List<RunResult> runs) {}

  @Override
  public ExitStatus run(Context context) throws IOException {
    Path folder = NewFolder.choose(context, directory, DEFAULT_FOLDER);
    DemoFolder files = DemoFolder.claim(folder);
    Output output = context.output();
    try (ProjectLock lock = ProjectLock.tryAcquire(folder).orElseThrow(() -> inUse(folder));
        Log log = Log.toFile(folder);
        Host host = new Host(folder)) {
      files
          .reset()
          .ifPresent(
              earlier -> output.line("The earlier demo's data is now in %s.%n".formatted(earlier)));
      output.document(new Result(folder, new Story(host, files, output).tell()));
    }
    output.line(
        """

        One row still waits, because its qty is 'two'. The project is yours to edit:

          cd %s%s
          sluice errors list sales                            # the row, and why
          sluice errors fix sales --where id=107 qty=2
          sluice replay sales
          sluice serve                                        # prints the console's address: open it in a browser"""
            .formatted(shellWord(folder.toString()), onPath()));
    return ExitStatus.OK;
  }

  /** The launcher names its folder if {@code sluice} is not on the path, or is another one. */
  private static String onPath() {
    String launcher = System.getProperty("sluice.launcher.folder");
    return launcher == null ? "" : "\n  export PATH=%s:\"$PATH\"".formatted(shellWord(launcher));
  }

  private static String shellWord(String text) {
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  @Override
  public Needs needs() {
    return Needs.NOTHING;
  }

  private static SluiceException inUse(Path folder) {
    return SluiceException.invalid(
        "Another Sluice process is at work in %s. End it, or name another folder: sluice demo DIR"
            .formatted(folder));
  }

  /** Three days of a tea shop. */
  private static final class Story {
    private final Host host;
    private final DemoFolder files;
    private final Output output;
    private final List<RunResult> runs = new ArrayList<>();

    Story(Host host, DemoFolder files, Output output) {
      this.host = host;
      this.files = files;
      this.output = output;
    }

    List<RunResult> tell() throws IOException {
      say("A tea shop has four products and an empty table of sales, in DuckDB.");
      run("tables");
      run("products");

      say(
          "\n1. Monday's sales arrive. Three name CHAI, an unknown product, and one has the qty 'two'.");
      say("   The good rows are loaded, and the bad ones are kept with their reasons.\n");
      run("sales").outcome(output);

      say(
          "\n2. CHAI is added to the products, and Tuesday's sales arrive. The run recycles Monday's rows.\n");
      files.deliver("products.csv", "data/products.csv");
      run("products");
      files.deliver("tuesday.csv", "data/sales.csv");
      run("sales").outcome(output);

      say("\n3. Tuesday's file comes again, with one qty corrected. Only that row is written.\n");
      files.deliver("tuesday-corrected.csv", "data/sales.csv");
      run("sales").outcome(output);
      return runs;
    }

    private void say(String text) {
      output.line(text);
      output.flush();
    }

    private RunReport run(String mapping) {
      RunResult result = new Runner(host, output, "the demo").run(mapping, RunOptions.DEFAULT);
      runs.add(result);
      RunReport report = new RunReport(host.project(), result);
      if (report.exitStatus() != ExitStatus.OK) {
        report.outcome(output);
        throw SluiceException.failed(
            "The demo cannot go on. `sluice runs %s` in %s shows why."
                .formatted(result.run().id(), host.folder()));
      }
      return report;
    }
  }
}
