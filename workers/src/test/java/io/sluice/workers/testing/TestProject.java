package io.sluice.workers.testing;

import io.camunda.client.CamundaClient;
import io.sluice.bpmn.Namespace;
import io.sluice.connectors.testing.QuickFolders;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.engine.EmbeddedEngine;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.runtime.Camunda;
import io.sluice.workers.runtime.Sluice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.util.FileSystemUtils;

/**
 * A project folder on a test's database, with a client, workers and, unless it is on a cluster, an
 * embedded engine, each started on first use. Its connection is {@code dw}. An engine takes a
 * second to start, so let the tests of a class share one project, each with a mapping of its own.
 */
public final class TestProject implements AutoCloseable {
  /** Notices a cancelled job, and retries, within moments. */
  public static final WorkerSettings QUICK =
      new WorkerSettings(8, Duration.ofSeconds(5), Duration.ofMillis(20));

  private final TestDatabase database;
  private final Path folder;
  private final Supplier<CamundaClient> cluster;
  private Project project;
  private EmbeddedEngine engine;
  private CamundaClient client;
  private Sluice sluice;

  /** Closing this closes the database. */
  public TestProject(TestDatabase database) {
    this(database, null, null);
  }

  /**
   * @param name its {@code project} in {@code sluice.yaml}, or null
   * @param cluster makes a client for each process
   */
  public TestProject(TestDatabase database, String name, Supplier<CamundaClient> cluster) {
    this.database = database;
    this.cluster = cluster;
    folder = QuickFolders.create("project");
    name(name);
  }

  /**
   * Over REST, a project with a name on a shared cluster. Over gRPC, as the command line runs one
   * by default: with no name, on an embedded engine. A user's cluster is used over either.
   */
  public static TestProject endToEnd(TestDatabase database) {
    return Transport.chosen() == Transport.GRPC && !TestCluster.isUsers()
        ? new TestProject(database)
        : new TestProject(
            database, uniqueName(), () -> TestCluster.chosen().client(Transport.chosen()).build());
  }

  public static String uniqueName() {
    return "sluice_test_" + UUID.randomUUID().toString().substring(0, 8);
  }

  /** Gives the project this name, or none, from its next process on. */
  public void name(String name) {
    write(
        "sluice.yaml",
        (name == null ? "" : "project: " + name + "\n")
            + ("connections:\n  dw: " + database.connectionYaml() + "\n"));
  }

  /** The name by which the engine knows this process or message of the project. */
  public String scoped(String name) {
    return new Namespace(project().folder()).scoped(name);
  }

  public boolean isOnCluster() {
    return cluster != null;
  }

  public Path folder() {
    return folder;
  }

  public TestDatabase database() {
    return database;
  }

  /** Writes a file of the project in one move, so that no watcher sees half of it. */
  public void write(String file, String text) {
    try {
      Path path = folder.resolve(file);
      Files.createDirectories(path.getParent());
      Files.move(
          Files.writeString(folder.resolve(".draft"), text), path, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void mapping(String name, String yaml) {
    write("mappings/" + name + ".yaml", yaml);
  }

  public Project project() {
    if (project == null) {
      project = Project.open(folder);
    }
    return project;
  }

  public Path stateFolder() {
    return folder.resolve(".sluice");
  }

  public EmbeddedEngine engine() {
    if (engine == null) {
      engine = EmbeddedEngine.start(stateFolder());
    }
    return engine;
  }

  public CamundaClient client() {
    if (client == null) {
      client =
          isOnCluster()
              ? cluster.get()
              : Camunda.embedded(engine().address(), engine().restAddress(), engine().token())
                  .client();
    }
    return client;
  }

  /** The runtime that was started last; at first, that of a one-off command. */
  public Sluice sluice() {
    return sluice == null ? start(builder -> builder) : sluice;
  }

  /** Replaces the runtime by one that works as {@code sluice serve} does, and deploys. */
  public Sluice serve() {
    start(Sluice.Builder::serving).deploy();
    return sluice;
  }

  /** Replaces the runtime by a new one. */
  public Sluice start(UnaryOperator<Sluice.Builder> options) {
    stopWorkers();
    Sluice.Builder builder = Sluice.builder(project(), client()).workers(QUICK);
    if (!isOnCluster()) {
      builder.embedded(stateFolder(), engine::incidentsWithin);
    }
    sluice = options.apply(builder).build();
    return sluice;
  }

  public RunResult run(String mapping) {
    return run(mapping, RunOptions.DEFAULT);
  }

  public RunResult run(String mapping, RunOptions options) {
    return await(sluice().start(mapping, options));
  }

  public RunResult resume(String mappingOrRunId) {
    return await(sluice().resume(mappingOrRunId));
  }

  public RunResult await(RunSummary run) {
    try {
      return sluice().await(run);
    } catch (InterruptedException e) {
      throw new IllegalStateException("Run " + run.id() + " did not end in time", e);
    }
  }

  /** A query's rows, as {@link TestDatabase#rows} gives them. */
  public List<String> rows(String query) {
    return database.rows(query);
  }

  /** Interrupts the runs that are under way. */
  public void stopWorkers() {
    if (sluice != null) {
      sluice.close();
      sluice = null;
    }
  }

  /** Saves the seconds for which a cluster's next process would listen for a heartbeat. */
  public void ageHeartbeats() {
    project()
        .database("dw")
        .write(
            session -> session.execute("update sluice.open_runs set heartbeat_at = '2000-01-01'"));
  }

  /** Ends everything that a process holds. The next use starts it again on the same state. */
  public void endProcess() {
    stopWorkers();
    if (client != null) {
      client.close();
      client = null;
    }
    if (engine != null) {
      engine.close();
      engine = null;
    }
    if (project != null) {
      project.close();
      project = null;
    }
  }

  @Override
  public void close() {
    try (database) {
      endProcess();
      FileSystemUtils.deleteRecursively(folder.toFile());
    }
  }
}
