package io.sluice.spi.source;

import io.sluice.core.Digests;
import io.sluice.core.SluiceException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;

/**
 * A file to read.
 *
 * @param path as users see it: relative to the project, with {@code /}
 * @param stamp the file as it was when it was found
 * @param loadedRows how many of its first rows are passed over, because they were loaded before
 */
public record SourceFile(String path, FileContent content, FileStamp stamp, long loadedRows) {

  /** The file as it is now. */
  public SourceFile(String path, Path location) {
    this(path, new FileContent.Local(location), FileStamp.of(location), 0);
  }

  /**
   * Bytes at hand, such as a page of a service or a column's value. Its name chooses the format.
   */
  public static SourceFile of(String name, byte[] bytes) {
    return of(name, () -> new ByteArrayInputStream(bytes), bytes.length);
  }

  /** A content that does not change. */
  public static SourceFile of(String name, FileContent content, long size) {
    return new SourceFile(
        name, content, new FileStamp(size, Instant.EPOCH, Instant.EPOCH, null), 0);
  }

  public InputStream open() throws IOException {
    return content.open();
  }

  /** Where it lies on this machine, for a format that cannot read from front to back. */
  public Path location() {
    return content
        .onDisk()
        .orElseThrow(() -> fault("this format can only be read from a file of its own."));
  }

  /** The same file, without its first rows. */
  public SourceFile after(long rows) {
    return new SourceFile(path, content, stamp, rows);
  }

  /** One of several tables in the file, such as a sheet, which users see as {@code a.xlsx[May]}. */
  public SourceFile part(String name) {
    return new SourceFile(path + "[" + name + "]", content, stamp, loadedRows);
  }

  /** A file within this one, which users see as {@code a.zip!/b.csv}. */
  public SourceFile entry(String name, FileContent bytes) {
    return new SourceFile(path + "!/" + name, bytes, stamp, loadedRows);
  }

  /** Whether the file has been written to, replaced or removed since it was found. */
  public boolean hasChanged() {
    return content instanceof FileContent.Local local && !FileStamp.of(local.file()).equals(stamp);
  }

  /** The SHA-256 of the file's bytes, in hexadecimal. */
  public String contentHash() {
    return hashOfFirst(Long.MAX_VALUE);
  }

  /** The {@link #contentHash} that the file would have if it ended after so many bytes. */
  public String hashOfFirst(long count) {
    stamp.awaitTick();
    try (InputStream bytes = open()) {
      MessageDigest digest = Digests.sha256();
      byte[] buffer = new byte[1 << 16];
      long left = count;
      int read;
      while ((read = bytes.read(buffer, 0, (int) Math.min(left, buffer.length))) > 0) {
        digest.update(buffer, 0, read);
        left -= read;
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** A fault of the whole file. */
  public SluiceException fault(String message) {
    return SluiceException.failed(path + ": " + message);
  }

  /** A fault that shows on one line, and ends the reading of the file. */
  public SluiceException fault(long line, String message) {
    return SluiceException.failed(path + ", line " + line + ": " + message);
  }

  /** The fault of a file that is gone, forbidden or damaged. */
  public SluiceException unreadable(Exception cause) {
    String message;
    if (cause instanceof NoSuchFileException) {
      message = "the file is no longer there. Put it back and run again.";
    } else if (cause instanceof AccessDeniedException) {
      message = "Sluice has no permission to read the file.";
    } else {
      String detail = cause.getMessage() == null ? "it ends too early" : cause.getMessage();
      message =
          "the file is damaged or cut off ("
              + detail.lines().findFirst().orElse("")
              + "). Save or fetch it again, or set `settle` if it was still being written.";
    }
    return SluiceException.failed(path + ": " + message, cause);
  }
}
