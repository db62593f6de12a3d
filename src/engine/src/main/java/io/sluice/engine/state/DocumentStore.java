package io.sluice.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.sluice.engine.feel.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;

/**
 * The files that clients upload. Each is a folder, named by the hash of its id, which is made under
 * {@code incoming} and then moved: so a document is there whole or not at all. For any thread.
 */
public final class DocumentStore {
  private static final String CONTENT = "content";
  private static final String DESCRIPTION = "description.json";

  /**
   * What is known of a document. It is stored as JSON.
   *
   * @param expiresAt in epoch milliseconds, or the largest long
   */
  public record Description(
      String id, String contentHash, long expiresAt, Map<String, Object> metadata) {}

  /** Content on disk that is no document yet. Closing it drops it, unless it has become one. */
  public record Draft(Path folder, String contentHash, long size) implements Closeable {
    @Override
    public void close() throws IOException {
      erase(folder);
    }
  }

  /** A document's content stays readable, even if the document is deleted meanwhile. */
  public record Opened(Description description, FileChannel content) {}

  private final Path folder;
  private boolean tidied;

  public DocumentStore(Path folder) {
    this.folder = folder;
  }

  /** The place for what is still arriving. The first call clears away what a kill left there. */
  public synchronized Path incoming() throws IOException {
    Path incoming = folder.resolve("incoming");
    if (!tidied) {
      erase(incoming);
      Files.createDirectories(incoming);
      tidied = true;
      dropExpired();
    }
    return incoming;
  }

  public Draft receive(InputStream content) throws IOException {
    Path draft = Files.createTempDirectory(incoming(), "document");
    try (FileChannel file =
        FileChannel.open(
            draft.resolve(CONTENT), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      var hashing = new HashingInputStream(Hashing.sha256(), content);
      long size = hashing.transferTo(Channels.newOutputStream(file));
      file.force(true);
      return new Draft(draft, hashing.hash().toString(), size);
    } catch (IOException e) {
      erase(draft);
      throw e;
    }
  }

  /** Returns false, and changes nothing, if there is a document with that id. */
  public synchronized boolean add(Draft draft, Description description) throws IOException {
    Path home = home(description.id());
    if (describe(home).isPresent()) {
      return false;
    }
    Files.writeString(
        draft.folder().resolve(DESCRIPTION),
        Json.write(description),
        StandardOpenOption.CREATE_NEW,
        StandardOpenOption.SYNC);
    Files.move(draft.folder(), home, StandardCopyOption.ATOMIC_MOVE);
    return true;
  }

  public synchronized Optional<Opened> open(String id) throws IOException {
    Path home = home(id);
    Optional<Description> description = describe(home);
    return description.isEmpty()
        ? Optional.empty()
        : Optional.of(new Opened(description.get(), FileChannel.open(home.resolve(CONTENT))));
  }

  /** Returns false if there is no such document. */
  public synchronized boolean delete(String id) throws IOException {
    boolean present = describe(home(id)).isPresent();
    if (present) {
      remove(home(id));
    }
    return present;
  }

  private Path home(String id) {
    return folder.resolve(Hashing.sha256().hashString(id, UTF_8).toString());
  }

  /** Removes a document that has expired. */
  private Optional<Description> describe(Path home) throws IOException {
    if (!Files.exists(home.resolve(DESCRIPTION))) {
      return Optional.empty();
    }
    var description = Json.read(Files.readString(home.resolve(DESCRIPTION)), Description.class);
    if (description.expiresAt() > System.currentTimeMillis()) {
      return Optional.of(description);
    }
    remove(home);
    return Optional.empty();
  }

  private void dropExpired() throws IOException {
    try (DirectoryStream<Path> homes = Files.newDirectoryStream(folder)) {
      for (Path home : homes) {
        describe(home);
      }
    }
  }

  private void remove(Path home) throws IOException {
    Path incoming = incoming();
    if (Files.exists(home)) {
      erase(Files.move(home, incoming.resolve(home.getFileName()), StandardCopyOption.ATOMIC_MOVE));
    }
  }

  private static void erase(Path tree) throws IOException {
    if (Files.exists(tree)) {
      MoreFiles.deleteRecursively(tree, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
