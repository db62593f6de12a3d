package io.sluice.core.input.file;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.FileDelivery;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStore.Entry;
import io.sluice.core.store.FileStores;
import io.sluice.spi.source.FileContent;
import io.sluice.spi.source.FileStamp;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Finds files on a server. Each is downloaded when it is first read. */
final class RemoteFiles {
  private static final int MOST_FILES = 100_000;

  /**
   * A file that is younger may still be on its way, give or take the error of the server's clock.
   */
  private static final Duration YOUNG = Duration.ofMinutes(10);

  private RemoteFiles() {}

  static List<SourceFile> matching(
      ProjectFolder folder, String connection, String glob, FileDelivery delivery) {
    Supplier<FileStore> opener =
        () -> FileStores.open(folder, connection, new Origin("sluice.yaml", 1));
    Downloads downloads = Downloads.current().orElse(null);
    Glob pattern = new Glob(glob, delivery.archive(), MOST_FILES);
    if (downloads == null) {
      try (FileStore store = opener.get()) {
        return pattern.in(store).stream().map(entry -> file(connection, entry)).toList();
      }
    }
    FileStore store = downloads.store(connection, opener);
    List<Entry> found = pattern.in(store);
    Instant lately = Instant.now().minus(YOUNG);
    boolean mayBeOnTheirWay = store.showsPartialFiles() && delivery.marker() == null;
    List<Entry> young =
        found.stream()
            .filter(
                entry ->
                    mayBeOnTheirWay
                        && entry.modified().isAfter(lately)
                        && downloads.watch(connection, entry))
            .toList();
    Set<Entry> changed =
        new UploadWatch(store, entry -> downloads.copy(connection, entry))
            .changing(young, () -> pattern.in(store));
    return found.stream()
        .map(
            entry ->
                changed.contains(entry)
                    ? Unfinished.of(file(connection, entry))
                    : file(connection, entry))
        .toList();
  }

  private static SourceFile file(String connection, Entry entry) {
    return new SourceFile(
        entry.path(),
        new Remote(connection, entry),
        new FileStamp(entry.size(), entry.modified(), Instant.EPOCH, null),
        0);
  }

  private record Remote(String connection, Entry entry) implements FileContent {
    @Override
    public InputStream open() throws IOException {
      return Files.newInputStream(onDisk().orElseThrow());
    }

    @Override
    public Optional<Path> onDisk() {
      return Optional.of(
          Downloads.current()
              .orElseThrow(
                  () ->
                      SluiceException.failed(
                          "The columns of %s are known only once a run or a dry run has fetched it from '%s'"
                              .formatted(entry.path(), connection)))
              .copy(connection, entry));
    }

    @Override
    public Optional<String> version() {
      return Optional.of(entry.version());
    }
  }
}
