package io.sluice.engine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Sole use of the engine's files in a folder. The system frees the lock of a killed process. */
final class StateFolder implements AutoCloseable {
  private static final String FORMAT = "2";

  /** The database is brought up from this format when it is opened. */
  private static final String FORMAT_BEFORE = "1";

  // Closing any channel on a file drops the whole process's lock on it, so a second start in this
  // process must be turned away before it opens one.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel lock;

  private StateFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  static StateFolder acquire(Path given) throws IOException {
    OwnFolder.create(given);
    Path folder = given.toRealPath();
    if (folder.toString().contains(";")) {
      throw new IOException("its path has a semicolon, which H2 cannot open. Rename that folder");
    }
    if (!HELD.add(folder)) {
      throw new EngineInUseException(folder);
    }
    FileChannel lock = null;
    try {
      lock =
          FileChannel.open(
              folder.resolve("engine.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        throw new EngineInUseException(folder);
      }
      checkFormat(folder.resolve("engine.format"));
      return new StateFolder(folder, lock);
    } catch (IOException | RuntimeException e) {
      if (lock != null) {
        lock.close();
      }
      HELD.remove(folder);
      throw e;
    }
  }

  private static void checkFormat(Path file) throws IOException {
    if (Files.notExists(file) || Files.readString(file).strip().equals(FORMAT_BEFORE)) {
      Path draft = file.resolveSibling("engine.format.new");
      Files.writeString(
          draft,
          FORMAT + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
    String format = Files.readString(file).strip();
    if (!format.equals(FORMAT)) {
      throw new IOException(
          "its state has format %s, and this Sluice reads format %s. Use the Sluice that wrote it"
              .formatted(format, FORMAT));
    }
  }

  Path path() {
    return folder;
  }

  /** The database's name, to which H2 adds {@code .mv.db}. */
  Path database() {
    return folder.resolve("engine");
  }

  /** The folder of the uploaded documents. */
  Path documents() {
    return folder.resolve("engine.documents");
  }

  /** The message of a subclass is often a bare path, which says nothing without the class. */
  static String reason(IOException failure) {
    return failure.getClass() == IOException.class
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(folder);
    }
  }
}
