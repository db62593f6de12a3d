package io.sluice.spi.source;

import io.sluice.core.Digests;
import io.sluice.core.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/**
 * A file to read.
 *
 * @param path as users see it: relative to the project, with {@code /}
 * @param stamp the file as it was when it was found
 * @param loadedRows how many of its first rows are passed over, because they were loaded before
 */
public record SourceFile(String path, Path location, FileStamp stamp, long loadedRows) {

  /** The file as it is now. */
  public SourceFile(String path, Path location) {
    this(path, location, FileStamp.of(location), 0);
  }

  /** The same file, without its first rows. */
  public SourceFile after(long rows) {
    return new SourceFile(path, location, stamp, rows);
  }

  /** One of several tables in the file, such as a sheet, which users see as {@code a.xlsx[May]}. */
  public SourceFile part(String name) {
    return new SourceFile(path + "[" + name + "]", location, stamp, loadedRows);
  }

  /** Whether the file has been written to, replaced or removed since it was found. */
  public boolean hasChanged() {
    return !FileStamp.of(location).equals(stamp);
  }

  /** The SHA-256 of the file's bytes, in hexadecimal. */
  public String contentHash() {
    return hashOfFirst(Long.MAX_VALUE);
  }

  /** The {@link #contentHash} that the file would have if it ended after so many bytes. */
  public String hashOfFirst(long count) {
    stamp.awaitTick();
    try (InputStream bytes = Files.newInputStream(location)) {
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
