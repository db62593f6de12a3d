package io.sluice.workers.faults;

import io.sluice.connectors.testing.KillableServer;
import io.sluice.connectors.testing.Ports;
import io.sluice.connectors.testing.QuickFolders;
import io.sluice.core.Json;
import io.sluice.core.database.Connector;
import io.sluice.engine.AccessToken;
import io.sluice.engine.EngineMain;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** One target's processes: its server if it has one, an engine, and the workers. */
final class Rig implements AutoCloseable {
  /** The exit code after SIGABRT. */
  private static final int ABORTED = 134;

  private final Target target;
  private final Sources sources;
  private final Path project;
  private final Disk disk;
  private final Path engineState = QuickFolders.create("faults-engine");
  private final @Nullable KillableServer server;
  private final Child engine;
  private final Child workers;

  /** What came of a run, and the faults that struck it. */
  record Played(Report.Ending ending, List<String> state, List<Fault> struck) {}

  Rig(Target target, boolean fillsDisk, Sources sources, Path folder) throws IOException {
    this.target = target;
    this.sources = sources;
    project = folder.resolve("project");
    Files.createDirectories(project.resolve("data"));
    Files.createDirectories(project.resolve("mappings"));
    // The engine must come back on the same ports.
    String port = Integer.toString(Ports.reserve());
    String restPort = Integer.toString(Ports.reserve());
    String token = AccessToken.of(engineState);
    engine =
        new Child(
            folder.resolve("engine.log"),
            List.of(),
            EngineMain.class,
            engineState.toString(),
            port,
            restPort);
    disk = new Disk(fillsDisk);
    server = target.startServer(disk.folder()).orElse(null);
    writeSettings();
    workers =
        new Child(
            folder.resolve("workers.log"),
            tapping(folder.resolve("tap")),
            WorkerProgram.class,
            target.name(),
            project.toString(),
            "http://127.0.0.1:" + port,
            "http://127.0.0.1:" + restPort,
            token);
  }

  /** Has a run made, and does the real faults to it as its jobs reach their points. */
  Played play(Order order) throws IOException {
    writeMapping(order.scenario());
    sources.deliver(order.scenario(), order.day(), target, project);
    List<Fault> struck = new ArrayList<>();
    workers.tell(Json.write(order));
    Order rest = order;
    while (true) {
      Report report = hear(rest);
      if (report.ending() != null) {
        List<String> state = new ArrayList<>(report.ending().state());
        state.addAll(sources.describe(order.scenario(), target, project));
        return new Played(report.ending(), state, struck);
      }
      if (report.struck() != null) {
        struck.add(report.struck());
      } else {
        rest = report.request().rest();
        perform(report.request()).ifPresent(struck::add);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (disk;
        server;
        engine;
        workers) {
      disk.free();
    }
    FileSystemUtils.deleteRecursively(engineState);
  }

  /**
   * DuckDB can abort the process if its disk fills in the middle of a commit. Then a new process
   * must bring the run to the same end. No other death is accepted.
   */
  private Report hear(Order rest) throws IOException {
    try {
      return Json.read(workers.hear(), Report.class);
    } catch (IOException ended) {
      if (target != Target.DUCKDB || !disk.isFull() || workers.exitCode() != ABORTED) {
        throw ended;
      }
      System.out.println("DuckDB has aborted its process on a full disk");
      perform(new Report.Request(Fault.KILL_WORKER, rest));
      return new Report(Fault.FILL_DISK, null, null);
    }
  }

  /** Returns the fault, if it is sure to have struck. */
  private Optional<Fault> perform(Report.Request request) throws IOException {
    Fault fault = request.fault();
    disk.free();
    if (fault == Fault.KILL_WORKER) {
      workers.killAndRestart();
      workers.tell(Json.write(request.rest()));
    } else {
      if (fault == Fault.KILL_ENGINE) {
        engine.killAndRestart();
      } else if (fault == Fault.KILL_DATABASE) {
        server.kill();
      } else if (fault == Fault.FILL_DISK) {
        disk.fill();
      }
      workers.tell("done");
    }
    if (fault == Fault.FILL_DISK) {
      return Optional.empty();
    }
    // A full disk may have been the end of it, too.
    if (server != null) {
      server.revive();
    }
    return Optional.ofNullable(fault);
  }

  private void writeSettings() throws IOException {
    String warehouse =
        server == null
            ? "{url: '%s%s'}".formatted(target.urlPrefix(), disk.folder().resolve("warehouse.db"))
            : server.newDatabase("dw");
    Files.writeString(
        project.resolve("sluice.yaml"),
        "connections:\n  dw: %s\n%s".formatted(warehouse, sources.connections(target, project)));
  }

  private void writeMapping(Scenario scenario) throws IOException {
    Files.move(
        Files.writeString(project.resolve("draft"), scenario.yaml(target)),
        project.resolve("mappings/" + Scenario.MAPPING + ".yaml"),
        StandardCopyOption.ATOMIC_MOVE);
  }

  /** The options that put {@link TappedConnector} ahead of the real ones. */
  private List<String> tapping(Path folder) throws IOException {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve(Connector.class.getName()), TappedConnector.class.getName());
    return List.of(
        "-D%s=%s".formatted(TappedConnector.PREFIX_PROPERTY, target.urlPrefix()),
        // A killed process leaves its copies of native libraries and remote files behind.
        "-Djava.io.tmpdir=" + folder,
        "-cp",
        folder + File.pathSeparator + System.getProperty("java.class.path"));
  }
}
