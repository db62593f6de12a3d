package io.sluice.app.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.app.command.SluiceCommand.Needs;
import io.sluice.app.forward.CommandClient;
import io.sluice.app.forward.Invocation;
import io.sluice.app.host.Host;
import io.sluice.app.host.ProjectLock;
import io.sluice.core.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import org.slf4j.LoggerFactory;

/**
 * Finds the process in which a command runs. One that needs the engine or a DuckDB file either
 * becomes the project's {@link ProjectServer}, or is forwarded to the process that is.
 */
public final class Cli {
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(50);
  private static final int QUIET_TRIES = 60;

  private Cli() {}

  /** Gives the exit status. */
  public static int run(Invocation invocation) {
    Request request = parseWhileLoggingStarts(invocation);
    Host host = new Host(invocation.projectFolder());
    if (request.needs() == Needs.NOTHING) {
      return request.runIn(host);
    }
    if (Files.exists(host.folder().resolve("sluice.yaml"))) {
      return inProject(request, host);
    }
    return request.reportingFaults(
        () ->
            request
                .command()
                .withoutProject(
                    host.folder(), () -> inProject(request, host), () -> request.runIn(host)));
  }

  /** The search for a logger opens every jar, which takes as long as the parsing. */
  private static Request parseWhileLoggingStarts(Invocation invocation) {
    Thread logging = new Thread(LoggerFactory::getILoggerFactory, "sluice-logging");
    logging.start();
    try {
      return Request.parse(invocation);
    } finally {
      // Until then, other threads would be given a stand-in for the loggers.
      Uninterruptibles.joinUninterruptibly(logging);
    }
  }

  private static int inProject(Request request, Host host) {
    return request.reportingFaults(
        () -> {
          try (host) {
            // Asked first, so that a folder that is no project gets no state.
            boolean exclusive = host.hasEmbeddedDatabase() || request.needs() != Needs.PROJECT;
            return exclusive ? holdOrForward(request, host) : request.runIn(host);
          }
        });
  }

  private static int holdOrForward(Request request, Host host)
      throws IOException, InterruptedException {
    for (int tries = 1; ; tries++) {
      Optional<ProjectLock> lock = ProjectLock.tryAcquire(host.folder());
      if (lock.isPresent()) {
        return new ProjectServer(request, host).run(lock.get());
      }
      OptionalInt forwarded = CommandClient.forward(request.invocation());
      if (forwarded.isPresent()) {
        return forwarded.getAsInt();
      }
      if (tries == QUIET_TRIES) {
        if (CommandClient.barred(host.folder())) {
          throw SluiceException.invalid(
              "Another user's Sluice process holds this project. Run the command as that user, or use the console.");
        }
        request.output().note("Waiting for another Sluice command in this project to end.");
      }
      Thread.sleep(BETWEEN_TRIES.toMillis());
    }
  }
}
