package io.sluice.app.host;

import io.sluice.core.SluiceException;
import io.sluice.engine.OwnFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * The right to open a project's embedded engine and DuckDB files, which one process has at a time.
 * The operating system takes it back from a process that is killed.
 */
public final class ProjectLock implements AutoCloseable {
  private final FileChannel file;

  private ProjectLock(FileChannel file) {
    this.file = file;
  }

  /** Empty while someone else holds the project. */
  public static Optional<ProjectLock> tryAcquire(Path project) {
    Path state = Host.stateFolder(project);
    try {
      OwnFolder.create(state);
      FileChannel file =
          FileChannel.open(
              state.resolve("project.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (locks(file)) {
        return Optional.of(new ProjectLock(file));
      }
      file.close();
      return Optional.empty();
    } catch (IOException e) {
      throw SluiceException.invalid(
          "Cannot write to %s, where Sluice keeps the project's state (%s). Check the folder's permissions."
              .formatted(state, e));
    }
  }

  private static boolean locks(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
