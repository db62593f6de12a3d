package io.sluice.workers.testing;

import io.camunda.client.CamundaClient;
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
import java.util.function.UnaryOperator;
import org.springframework.util.FileSystemUtils;

/**
 * A project folder on a test's database, with an embedded engine, a client and workers, each
 * started on first use. Its connection is {@code dw}. An engine takes a second to start, so let the
 * tests of a class share one project, each with a mapping of its own.
 */
public final class TestProject implements AutoCloseable {
  /** Notices a cancelled job, and retries, within moments. */
  public static final WorkerSettings QUICK =
      new WorkerSettings(8, Duration.ofSeconds(5), Duration.ofMillis(20));

  private final TestDatabase database;
  private final Path folder;
  private Project project;
  private EmbeddedEngine engine;
  private Camunda camunda;
  private Sluice sluice;

  /** Closing this closes the database. */
  public TestProject(TestDatabase database) {
    this.database = database;
    try {
      folder = Files.createTempDirectory("sluice-project");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    write("sluice.yaml", "connections:\n  dw: " + database.connectionYaml() + "\n");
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
    if (camunda == null) {
      camunda = Camunda.embedded(engine().address(), engine().restAddress(), engine().token());
    }
    return camunda.client();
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
    sluice =
        options
            .apply(
                Sluice.builder(project(), client())
                    .embedded(stateFolder(), engine::incidentsWithin)
                    .workers(QUICK))
            .build();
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

  /** Ends everything that a process holds. The next use starts it again on the same state. */
  public void endProcess() {
    stopWorkers();
    if (camunda != null) {
      camunda.close();
      camunda = null;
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
