package io.sluice.connectors.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Temporary folders in memory, where the machine has room for them. Databases and the embedded
 * engine force every commit to the disk, and tests would mostly wait for that.
 */
public final class QuickFolders implements TempDirFactory {
  private static final File MEMORY = new File("/dev/shm");
  private static final long ROOM = 4L << 30;

  /** The caller deletes it. */
  public static Path create(String purpose) {
    if (!MEMORY.canWrite() || MEMORY.getUsableSpace() < ROOM) {
      return Machine.temporaryFolder(purpose);
    }
    try {
      return Files.createTempDirectory(MEMORY.toPath(), "sluice-" + purpose);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension) {
    return create("test");
  }
}
