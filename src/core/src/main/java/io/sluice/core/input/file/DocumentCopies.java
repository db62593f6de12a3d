package io.sluice.core.input.file;

import io.sluice.core.Digests;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.spi.source.SourceFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The documents of one job, as files in a temporary folder that only this user can read. Workbooks
 * and Parquet cannot be read from front to back, and text is read more than once.
 */
public final class DocumentCopies implements AutoCloseable {
  private final DocumentStore store;
  private final String runId;
  private final Cancellation cancellation;
  private final List<Path> folders = new ArrayList<>();
  private int copies;

  public DocumentCopies(DocumentStore store, String runId, Cancellation cancellation) {
    this.store = store;
    this.runId = runId;
    this.cancellation = cancellation;
  }

  /** Each goes by its document's file name, which never becomes part of a path. */
  public List<SourceFile> fetch(List<DocumentReference> documents) {
    List<SourceFile> files = new ArrayList<>();
    for (DocumentReference document : documents) {
      Path file = temporaryFile();
      store.fetch(document, file, cancellation);
      files.add(new SourceFile(document.fileName(), file));
    }
    return files;
  }

  /** The place for a file that is not there yet, and is removed with the copies. */
  public Path temporaryFile() {
    try {
      if (folders.isEmpty()) {
        folders.add(Files.createTempDirectory(prefixOf(runId)));
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
    return folders.get(0).resolve("document-" + copies++);
  }

  public static SluiceException unwritable(IOException cause) {
    return new SluiceException(
        SluiceException.Kind.TRANSIENT, "Cannot write a temporary file: " + cause, cause);
  }

  @Override
  public void close() {
    folders.forEach(DocumentCopies::remove);
  }

  /** Removes the copies that killed workers of a run have left on this machine. */
  public static void removeAll(String runId) {
    File[] left =
        new File(System.getProperty("java.io.tmpdir"))
            .listFiles((folder, name) -> name.startsWith(prefixOf(runId)));
    Stream.ofNullable(left)
        .flatMap(Arrays::stream)
        .map(File::toPath)
        .forEach(DocumentCopies::remove);
  }

  /** What cannot be removed is left to the system, and fails no load. */
  private static void remove(Path folder) {
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      Stream.ofNullable(folder.toFile().listFiles()).flatMap(Arrays::stream).forEach(File::delete);
      folder.toFile().delete();
    }
  }

  private static String prefixOf(String runId) {
    return "sluice-document-" + Digests.shortHash(runId, 12) + "-";
  }
}
