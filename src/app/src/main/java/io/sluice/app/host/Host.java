package io.sluice.app.host;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.mapping.ProjectSettings;
import io.sluice.core.project.Project;
import io.sluice.engine.EmbeddedEngine;
import io.sluice.engine.EngineInUseException;
import io.sluice.engine.EngineOptions;
import io.sluice.workers.RunListener;
import io.sluice.workers.runtime.Camunda;
import io.sluice.workers.runtime.Sluice;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** What one process holds open for a project. Each part starts when a command first needs it. */
public final class Host implements AutoCloseable {
  private final Path folder;
  private @Nullable Project project;
  private @Nullable EmbeddedEngine engine;
  private @Nullable Camunda camunda;
  private @Nullable Sluice runtime;
  private boolean closed;

  public Host(Path folder) {
    this.folder = folder;
  }

  public static Path stateFolder(Path project) {
    return project.resolve(".sluice");
  }

  public Path folder() {
    return folder;
  }

  public synchronized Project project() {
    // A forwarded command's thread may outlive the lock, and must open nothing again.
    if (closed) {
      throw SluiceException.failed("Sluice is shutting down.");
    }
    if (project == null) {
      project = Project.open(folder);
    }
    return project;
  }

  /** Whether a database of the project is a file that only one process can open. */
  public boolean hasEmbeddedDatabase() {
    return settings().connections().values().stream()
        .anyMatch(connection -> connection.url().startsWith("jdbc:duckdb:"));
  }

  /** Whether {@code sluice.yaml} now says something other than it did when it was opened. */
  public boolean settingsHaveChanged() {
    return !ProjectFolder.open(folder).settings().equals(settings());
  }

  /**
   * The workers and the engine, which goes on booting in the background. The caller holds the
   * project. Unless it is served, they work only on the runs that are started or resumed here.
   */
  public synchronized Sluice runtime() {
    if (runtime == null) {
      runtime = connect(EngineOptions.defaults()).build();
    }
    return runtime;
  }

  /**
   * The {@link #runtime}, which starts while the mapping's database is opened. Each takes a while.
   */
  public Sluice runtimeFor(Mapping mapping) {
    Project opened = project();
    FutureTask<Sluice> starting = new FutureTask<>(this::runtime);
    new Thread(starting, "sluice-start").start();
    try {
      opened.databaseOf(mapping);
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(starting));
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  /**
   * Makes the {@link #runtime} one that works on every run and fires triggers, once it is told to
   * start working.
   *
   * @param options for the embedded engine
   */
  public synchronized void serve(EngineOptions options, RunListener listener) {
    if (runtime != null) {
      throw new IllegalStateException("The runtime has started already");
    }
    runtime = connect(options).serving().listener(listener).buildIdle();
  }

  /** Where the runtime's client sends its gRPC calls. */
  public synchronized URI gateway() {
    return Objects.requireNonNull(camunda).client().getConfiguration().getGrpcAddress();
  }

  /** Where the embedded engine takes REST calls, unless the project uses a cluster. */
  public synchronized Optional<URI> embeddedRest() {
    return Optional.ofNullable(engine).map(EmbeddedEngine::restAddress);
  }

  /** The workers go first, while the engine is there to take their jobs back. */
  @Override
  public synchronized void close() {
    closed = true;
    try (Project databases = project;
        EmbeddedEngine embedded = engine;
        Camunda client = camunda;
        Sluice workers = runtime) {
      project = null;
      engine = null;
      camunda = null;
      runtime = null;
    }
  }

  private Sluice.Builder connect(EngineOptions options) {
    if (!settings().embeddedEngine()) {
      camunda = Camunda.cluster(settings().camundaClient());
      return Sluice.builder(project(), camunda.client());
    }
    try {
      engine = EmbeddedEngine.start(stateFolder(folder), options);
    } catch (EngineInUseException | UncheckedIOException e) {
      throw new SluiceException(SluiceException.Kind.INVALID, e.getMessage() + ".", e);
    }
    camunda = Camunda.embedded(engine.address(), engine.restAddress(), engine.token());
    return Sluice.builder(project(), camunda.client())
        .embedded(stateFolder(folder), engine::incidentsWithin);
  }

  private ProjectSettings settings() {
    return project().folder().settings();
  }
}
