package io.sluice.core.store;

import io.sluice.core.SluiceException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The files of this machine, from the project's folder. */
public final class LocalStore extends FolderStore {
  private final Path root;

  public LocalStore(Path root) {
    this.root = root;
  }

  @Override
  public void list(String folder, Consumer<Entry> each) {
    if (Files.isDirectory(root.resolve(folder))) {
      try (Stream<Path> children = Files.list(root.resolve(folder))) {
        children.forEach(
            child -> {
              String path = FileStore.join(folder, child.getFileName().toString());
              if (!Files.isDirectory(child)) {
                find(path).ifPresent(each);
              } else {
                each.accept(new Entry(path, true, 0, Instant.EPOCH, ""));
              }
            });
      } catch (IOException | UncheckedIOException e) {
        throw fault("look into", folder, e);
      }
    }
  }

  @Override
  public boolean isLink(Entry folder) {
    return Files.isSymbolicLink(root.resolve(folder.path()));
  }

  @Override
  public Optional<Entry> find(String path) {
    if (Files.isRegularFile(root.resolve(FileStore.folderOf(path)))) {
      return Optional.empty();
    }
    try {
      BasicFileAttributes found =
          Files.readAttributes(root.resolve(path), BasicFileAttributes.class);
      Instant modified = found.lastModifiedTime().toInstant();
      return Optional.of(
              new Entry(
                  path, false, found.size(), modified, Entry.versionOf(found.size(), modified)))
          .filter(entry -> found.isRegularFile());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw fault("look for", path, e);
    }
  }

  @Override
  public boolean read(Entry file, OutputStream to) {
    try {
      Files.copy(root.resolve(file.path()), to);
    } catch (IOException e) {
      throw fault("read", file.path(), e);
    }
    return find(file.path()).equals(Optional.of(file));
  }

  @Override
  public void move(Entry file, String to) {
    Path from = root.resolve(file.path());
    try {
      try {
        Files.move(from, withFolders(to), StandardCopyOption.ATOMIC_MOVE);
      } catch (AtomicMoveNotSupportedException onAnotherDisk) {
        write(from, to);
        Files.delete(from);
      }
    } catch (IOException e) {
      throw fault("move " + file.path() + " to", to, e);
    }
  }

  @Override
  protected void write(Path content, String path) {
    try (FileChannel channel =
        FileChannel.open(
            withFolders(path),
            StandardOpenOption.CREATE,
            StandardOpenOption.TRUNCATE_EXISTING,
            StandardOpenOption.WRITE)) {
      Files.copy(content, Channels.newOutputStream(channel));
      channel.force(true);
    } catch (IOException e) {
      throw fault("write", path, e);
    }
  }

  @Override
  protected void delete(String path) {
    try {
      Files.deleteIfExists(root.resolve(path));
    } catch (IOException e) {
      throw fault("remove", path, e);
    }
  }

  @Override
  public void close() {}

  private Path withFolders(String path) throws IOException {
    Files.createDirectories(root.resolve(FileStore.folderOf(path)));
    return root.resolve(path);
  }

  private static SluiceException fault(String action, String path, Exception cause) {
    return SluiceException.failed(
        "Cannot %s %s (%s: %s). Check the path, its permissions and the free space."
            .formatted(action, path, cause.getClass().getSimpleName(), cause.getMessage()),
        cause);
  }
}
