package io.sluice.core.store;

import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A place that holds files, open for one thread. Paths have {@code /} between their names, and
 * start at the store's own folder. Faults are {@code SluiceException}s.
 */
public interface FileStore extends AutoCloseable {
  /** Opens the stores of one kind. It is found by {@code ServiceLoader}, when one is first used. */
  interface Provider {
    ServiceKind kind();

    FileStore open(ServiceSettings settings, Path projectFolder);
  }

  /**
   * A file or a folder.
   *
   * @param version changes when the file is written to or replaced
   */
  record Entry(String path, boolean isFolder, long size, Instant modified, String version) {
    /** The version where nothing better is known. */
    public static String versionOf(long size, Instant modified) {
      return size + " " + modified;
    }

    public String name() {
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }

  /** What lies directly in a folder, hidden or not; nothing if there is no such folder. */
  void list(String folder, Consumer<Entry> each);

  /** Whether a listed folder is a link, which could lead in a circle. A server lists none. */
  default boolean isLink(Entry folder) {
    return false;
  }

  /** The file at a path. */
  Optional<Entry> find(String path);

  /** Copies a file's bytes, and says whether the file was still that version to the end. */
  boolean read(Entry file, OutputStream to);

  /** Moves a file, and makes the folders on its way. One that was cut short can be repeated. */
  void move(Entry file, String to);

  /** Begins an upload for a path, and returns its ticket. Nobody sees it until it is published. */
  String reserve(String path);

  /** Gives an upload its bytes. */
  void upload(String ticket, String path, Path content);

  /** Puts an upload at its path in one step, and says whether the upload was still there. */
  boolean publish(String ticket, String path);

  /** Removes an upload, if it is still there. */
  void withdraw(String ticket, String path);

  /** Whether a file can be seen while someone else is still writing it. */
  boolean showsPartialFiles();

  /** How long such a writer may pause. */
  default Duration longestPause() {
    return Duration.ZERO;
  }

  @Override
  void close();

  /** The path of something in a folder. */
  static String join(String folder, String name) {
    return folder.isEmpty() || folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  /** The folder of a path, with its slash; empty for the store's own. */
  static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }
}
