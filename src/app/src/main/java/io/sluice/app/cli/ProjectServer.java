package io.sluice.app.cli;

import io.sluice.app.command.SluiceCommand.Needs;
import io.sluice.app.forward.CommandServer;
import io.sluice.app.forward.CommandServer.Accepted;
import io.sluice.app.forward.Invocation;
import io.sluice.app.host.Host;
import io.sluice.app.host.Log;
import io.sluice.app.host.ProjectLock;
import io.sluice.core.SluiceException;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a command while holding its project, and meanwhile the commands that others forward. */
final class ProjectServer {
  private static final String GOES_ON =
      "The run goes on in the Sluice process that holds this project. `sluice runs` shows it, and `sluice stop` suspends it.";

  private final Request own;
  private final Host host;

  ProjectServer(Request own, Host host) {
    this.own = own;
    this.host = host;
  }

  int run(ProjectLock lock) throws IOException {
    Host held = host;
    Signals signals = own.needs() == Needs.PROJECT ? null : Signals.interruptThisThread();
    Log log = Log.toFile(host.folder());
    // They close in reverse order: the next holder finds the engine and the databases free.
    try (signals;
        lock;
        log;
        held;
        CommandServer server = prepareAndListen()) {
      int status = own.runIn(host);
      if (server != null && own.needs() != Needs.SERVER && !signalled(signals)) {
        awaitGuests(server);
      }
      return status;
    }
  }

  private static boolean signalled(@Nullable Signals signals) {
    return signals != null && signals.received();
  }

  private @Nullable CommandServer prepareAndListen() {
    own.command().prepare(host);
    try {
      return CommandServer.start(host.folder(), this::consider);
    } catch (IOException e) {
      own.output()
          .note(
              "Cannot make a socket in .sluice/ (%s), so other commands in this project wait for this one."
                  .formatted(e.getMessage()));
      return null;
    }
  }

  private void awaitGuests(CommandServer server) {
    if (server.hasGuests() && own.needs() == Needs.ENGINE) {
      own.output().note("Waiting for the commands that other terminals started in this project.");
    }
    try {
      server.awaitGuests();
    } catch (InterruptedException signal) {
      // The guests are told when the server hangs up.
    }
  }

  private Optional<Accepted> consider(Invocation invocation) {
    Request guest = Request.parse(invocation);
    boolean taken =
        switch (guest.needs()) {
          case NOTHING -> false;
          case PROJECT -> true;
          // A quick command must not be kept from ending by a run that takes hours.
          case ENGINE -> own.needs() != Needs.PROJECT;
          case SERVER -> own.needs() == Needs.SERVER;
        };
    if (!taken) {
      return Optional.empty();
    }
    return Optional.of(
        new Accepted(
            guest.needs() == Needs.ENGINE ? GOES_ON : "",
            () -> guest.reportingFaults(() -> runGuest(guest))));
  }

  private int runGuest(Request guest) {
    long process = ProcessHandle.current().pid();
    if (guest.needs() == Needs.SERVER) {
      throw SluiceException.invalid(
          "`sluice serve` is already running in this project, as process %d.".formatted(process));
    }
    // Going on would use connections that the user believes to be replaced.
    if (host.settingsHaveChanged()) {
      throw SluiceException.invalid(
          "sluice.yaml has changed since process %d opened this project. Restart `sluice serve`, or wait for that command to end."
              .formatted(process));
    }
    return guest.runIn(host);
  }
}
