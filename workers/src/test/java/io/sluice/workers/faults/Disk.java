package io.sluice.workers.faults;

import io.sluice.connectors.testing.QuickFolders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** The folder of a database's files: if it may be filled, a file system of its own in memory. */
final class Disk implements AutoCloseable {
  private static final String ROOM = "size=2g";
  private static final long LAST_BYTES = 2 << 20;

  private final Path folder = QuickFolders.create("faults");
  private final boolean mounted;
  private boolean full;

  /** Mounting needs Linux and root. */
  Disk(boolean mounted) throws IOException {
    this.mounted = mounted;
    if (mounted) {
      run("mount", "-t", "tmpfs", "-o", ROOM, "tmpfs", folder.toString());
    }
  }

  Path folder() {
    return folder;
  }

  boolean isFull() {
    return full;
  }

  /** Shrinks the file system, and writes a file until not a byte is left. */
  void fill() throws IOException {
    long used = folder.toFile().getTotalSpace() - folder.toFile().getFreeSpace();
    run("mount", "-o", "remount,size=" + (used + LAST_BYTES), folder.toString());
    full = true;
    try (OutputStream filler = Files.newOutputStream(filler())) {
      byte[] page = new byte[4096];
      while (true) {
        filler.write(page);
      }
    } catch (IOException e) {
      if (!TappedConnection.isForRoom(e.getMessage())) {
        throw e;
      }
    }
  }

  void free() throws IOException {
    if (full) {
      full = false;
      run("mount", "-o", "remount," + ROOM, folder.toString());
      Files.deleteIfExists(filler());
    }
  }

  @Override
  public void close() throws IOException {
    if (mounted) {
      run("umount", "--lazy", folder.toString());
    }
    FileSystemUtils.deleteRecursively(folder);
  }

  private Path filler() {
    return folder.resolve("filler");
  }

  private static void run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("%s failed: %s".formatted(List.of(command), said));
    }
  }
}
