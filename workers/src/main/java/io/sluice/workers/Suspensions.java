package io.sluice.workers;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records that a run is suspended. While its database is down the record waits here: in memory, and
 * for the embedded engine, which has no search for incidents, also on disk.
 */
public final class Suspensions {
  private static final Logger log = LoggerFactory.getLogger(Suspensions.class);
  private static final String SUFFIX = ".suspension-1.json";

  private final Project project;
  private final @Nullable Path folder;
  private final Map<String, Suspension> unrecorded = new ConcurrentHashMap<>();

  /** An incident of a run's job. */
  public record Suspension(String connection, String runId, long jobKey, String reason) {}

  public Suspensions(Project project, @Nullable Path folder) {
    this.project = project;
    this.folder = folder;
    if (folder != null) {
      try (var files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
        for (Path file : files) {
          Suspension suspension = Json.read(Files.readString(file), Suspension.class);
          unrecorded.put(suspension.runId(), suspension);
        }
      } catch (IOException e) {
        throw SluiceException.failed("Cannot read %s: %s".formatted(folder, e.getMessage()), e);
      }
    }
  }

  /** The run's suspension, if its database does not know of it yet. */
  public Optional<Suspension> unrecorded(String runId) {
    return Optional.ofNullable(unrecorded.get(runId));
  }

  /**
   * Records the suspensions that waited for this connection.
   *
   * @param tooLate gets the job of each whose run turns out to have ended
   */
  synchronized void catchUp(String connection, LongConsumer tooLate) {
    for (Suspension suspension : unrecorded.values()) {
      if (suspension.connection().equals(connection)) {
        if (!write(suspension)) {
          tooLate.accept(suspension.jobKey());
        }
        forget(suspension.runId());
      }
    }
  }

  /** Keeps a late record from suspending a run that has gone on. */
  void wentOn(String runId) {
    if (unrecorded.containsKey(runId)) {
      synchronized (this) {
        forget(runId);
      }
    }
  }

  /** Returns false if the run turns out to have ended. */
  boolean record(Suspension suspension) {
    try {
      return write(suspension);
    } catch (SluiceException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        keep(suspension);
      }
      return true;
    }
  }

  private boolean write(Suspension suspension) {
    return new RunControl(project.database(suspension.connection()), suspension.runId())
        .suspend(suspension.jobKey(), suspension.reason());
  }

  private synchronized void keep(Suspension suspension) {
    unrecorded.put(suspension.runId(), suspension);
    if (folder != null) {
      try {
        Path draft =
            Files.writeString(folder.resolve("engine.suspension-draft"), Json.write(suspension));
        Files.move(draft, file(folder, suspension.runId()), StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        log.warn(
            "Cannot note in {} that run {} is suspended: {}",
            folder,
            suspension.runId(),
            e.toString());
      }
    }
  }

  private void forget(String runId) {
    unrecorded.remove(runId);
    if (folder != null) {
      try {
        Files.deleteIfExists(file(folder, runId));
      } catch (IOException e) {
        throw SluiceException.failed("Cannot write to %s: %s".formatted(folder, e.getMessage()), e);
      }
    }
  }

  private static Path file(Path folder, String runId) {
    return folder.resolve("engine." + Digests.shortHash(runId, 16) + SUFFIX);
  }
}
