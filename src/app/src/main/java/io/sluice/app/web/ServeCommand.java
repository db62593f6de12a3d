package io.sluice.app.web;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.host.Host;
import io.sluice.core.SluiceException;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunResult;
import io.sluice.engine.AccessToken;
import io.sluice.engine.EngineOptions;
import io.sluice.workers.RunListener;
import io.sluice.workers.runtime.Sluice;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice serve}. */
@Command(
    name = "serve",
    description = {
      "Run the workers, the triggers and the console.",
      "Other commands in the project then go through it. On SIGTERM it hands its jobs back."
    })
public final class ServeCommand implements SluiceCommand {
  private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);
  private static final String READY = "Sluice is ready";
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
  private static final int HIGHEST_PORT = 65_535;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The console's port. Default: one that follows from the project's path.")
  @Nullable Integer port;

  @Option(
      names = "--address",
      paramLabel = "HOST",
      description = "The console's address. Default: 127.0.0.1. Any other needs a login.")
  String address = "127.0.0.1";

  @Option(
      names = "--gateway-port",
      paramLabel = "N",
      description = "The embedded engine's gRPC port, on loopback. Default: any free one.")
  @Nullable Integer gatewayPort;

  @Option(
      names = "--rest-port",
      paramLabel = "N",
      description = "The embedded engine's REST port, on loopback. Default: any free one.")
  @Nullable Integer restPort;

  /**
   * What {@code --json} prints.
   *
   * @param link opens the console, with the token if it needs one
   * @param rest the embedded engine's
   * @param tokenFile null if neither engine nor console takes the token
   */
  record Ready(
      String message,
      String console,
      String link,
      URI gateway,
      @Nullable URI rest,
      @Nullable String tokenFile) {}

  @Override
  public void prepare(Host host) {
    requirePort("--port", port);
    requirePort("--gateway-port", gatewayPort);
    requirePort("--rest-port", restPort);
    if ((gatewayPort != null || restPort != null)
        && !host.project().folder().settings().embeddedEngine()) {
      throw SluiceException.invalid(
          (gatewayPort == null ? "--rest-port" : "--gateway-port")
              + " is for the embedded engine, but sluice.yaml names a cluster.");
    }
    host.serve(
        EngineOptions.defaults()
            .withPorts(
                Objects.requireNonNullElse(gatewayPort, 0),
                Objects.requireNonNullElse(restPort, 0)),
        new RunListener() {
          @Override
          public void runEnded(RunResult result) {
            LOG.info(
                "Run {} of '{}': {}",
                result.run().id(),
                result.run().mapping(),
                result.status().label());
          }
        });
  }

  @Override
  public ExitStatus run(Context context) {
    Host host = context.host();
    Sluice runtime = host.runtime();
    Output output = context.output();
    int consolePort = port == null ? portOf(host.project()) : port;
    try (WebServer web = WebServer.start(address, consolePort, List.of(host.project(), runtime))) {
      host.project().servedAt(web.url());
      // Only now, so that a server that cannot listen has begun no run.
      runtime.startWorking();
      deploy(runtime);
      announce(host, web.url(), output);
      reportProblemsUntilInterrupted(runtime, output);
    }
    return ExitStatus.OK;
  }

  @Override
  public Needs needs() {
    return Needs.SERVER;
  }

  private static void announce(Host host, String console, Output output) {
    URI rest = host.embeddedRest().orElse(null);
    Path stateFolder = Host.stateFolder(host.folder());
    boolean hasLogin = host.project().folder().settings().console().hasLogin();
    String link = hasLogin ? console : console + "?token=" + AccessToken.of(stateFolder);
    String tokenFile = rest == null && hasLogin ? null : AccessToken.file(stateFolder).toString();
    output.document(new Ready(READY, console, link, host.gateway(), rest, tokenFile));
    output.line("Console: %s%nGateway: %s".formatted(link, host.gateway()));
    if (rest != null) {
      output.line("REST:    " + rest);
      output.line(
          "Token:   in %s; clients send it as a bearer token or a password".formatted(tokenFile));
    }
    output.line(READY);
    output.flush();
  }

  /** An engine out of reach is fatal. A wrong mapping is not: it is picked up once it is mended. */
  private static void deploy(Sluice runtime) {
    try {
      runtime.deploy();
    } catch (SluiceException e) {
      if (e.kind() != SluiceException.Kind.INVALID) {
        throw e;
      }
      LOG.warn("Not everything is deployed: {}", e.getMessage());
    }
  }

  private static void reportProblemsUntilInterrupted(Sluice runtime, Output output) {
    Set<String> known = Set.of();
    try {
      while (true) {
        Set<String> problems = new LinkedHashSet<>(runtime.problems().values());
        for (String problem : problems) {
          if (!known.contains(problem)) {
            output.note(problem);
          }
        }
        known = problems;
        Thread.sleep(BETWEEN_LOOKS.toMillis());
      }
    } catch (InterruptedException signal) {
      output.note("Handing jobs back and ending.");
    }
  }

  /** The same port each time, so that a bookmark works; any free one if that is taken. */
  private int portOf(Project project) {
    int own = project.consolePort();
    try (ServerSocket probe = new ServerSocket(own, 0, InetAddress.getByName(address))) {
      return probe.getLocalPort();
    } catch (IOException taken) {
      return 0;
    }
  }

  private static void requirePort(String option, @Nullable Integer number) {
    if (number != null && (number < 0 || number > HIGHEST_PORT)) {
      throw SluiceException.invalid("%s must be from 0 to %d.".formatted(option, HIGHEST_PORT));
    }
  }
}
