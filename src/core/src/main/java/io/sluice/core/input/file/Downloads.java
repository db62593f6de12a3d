package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStore.Entry;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The remote files of the job that this thread works on: one login for each connection, and one
 * copy of each file that is read. Outside a job, as in {@code validate}, nothing is downloaded.
 */
public final class Downloads implements AutoCloseable {
  /** The most that S3 copies in one request, which archiving needs. */
  private static final long LARGEST = 5L << 30;

  private static final ThreadLocal<Downloads> CURRENT = new ThreadLocal<>();

  private final DocumentCopies temporary;
  private final Map<String, FileStore> stores = new HashMap<>();
  private final Map<List<Object>, Path> copies = new HashMap<>();
  private final Set<List<Object>> watched = new HashSet<>();

  /** They are this thread's until they are closed. */
  public Downloads(DocumentCopies temporary) {
    this.temporary = temporary;
    CURRENT.set(this);
  }

  static Optional<Downloads> current() {
    return Optional.ofNullable(CURRENT.get());
  }

  FileStore store(String connection, Supplier<FileStore> opener) {
    return stores.computeIfAbsent(connection, name -> opener.get());
  }

  /** Notes that a version is being watched, and says whether that is news. */
  boolean watch(String connection, Entry file) {
    return watched.add(List.of(connection, file));
  }

  Path copy(String connection, Entry file) {
    return copies.computeIfAbsent(
        List.of(connection, file),
        key -> download(Objects.requireNonNull(stores.get(connection)), file));
  }

  private Path download(FileStore store, Entry file) {
    Path copy = temporary.temporaryFile();
    if (file.size() > Math.min(LARGEST, copy.toFile().getParentFile().getUsableSpace())) {
      throw SluiceException.failed(
          file.size() > LARGEST
              ? file.path() + ": a remote file may have at most 5 GB. Split or compress it."
              : "%s: there is no room for its %d bytes in %s. Free some, or point java.io.tmpdir elsewhere."
                  .formatted(file.path(), file.size(), System.getProperty("java.io.tmpdir")));
    }
    try (OutputStream bytes = new BufferedOutputStream(Files.newOutputStream(copy), 1 << 16)) {
      if (!store.read(file, bytes)) {
        throw SluiceException.failed(file.path() + ": " + SourceFiles.CHANGED);
      }
    } catch (IOException e) {
      throw DocumentCopies.unwritable(e);
    }
    return copy;
  }

  @Override
  public void close() {
    CURRENT.remove();
    stores.values().forEach(FileStore::close);
  }
}
