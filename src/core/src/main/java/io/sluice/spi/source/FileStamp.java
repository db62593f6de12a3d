package io.sluice.spi.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the file system says of a file. Any write to the file, and any file put in its place, gives
 * another stamp.
 *
 * @param changed Unix's time of the last change, which {@code cp -p} and {@code rsync} cannot set
 *     back as they do the time of modification; elsewhere the latter
 * @param identity such as device and inode, where the file system has one
 */
public record FileStamp(long size, Instant modified, Instant changed, @Nullable Object identity) {
  private static final FileStamp ABSENT = new FileStamp(-1, Instant.EPOCH, Instant.EPOCH, null);

  /** The tick of the slowest clock among file systems, which is FAT's. */
  private static final Duration COARSEST_TICK = Duration.ofSeconds(2);

  static FileStamp of(Path file) {
    boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    try {
      Map<String, Object> found =
          Files.readAttributes(file, (unix ? "unix:ctime," : "") + "size,lastModifiedTime,fileKey");
      FileTime modified = (FileTime) Objects.requireNonNull(found.get("lastModifiedTime"));
      return new FileStamp(
          (Long) Objects.requireNonNull(found.get("size")),
          modified.toInstant(),
          ((FileTime) found.getOrDefault("ctime", modified)).toInstant(),
          found.get("fileKey"));
    } catch (IOException goneOrForbidden) {
      // Whoever reads the file says which.
      return ABSENT;
    }
  }

  /** Where times are whole seconds, a second write would not show until the clock has ticked. */
  public void awaitTick() {
    Duration age = Duration.between(changed, Instant.now());
    boolean coarse = changed.equals(changed.truncatedTo(ChronoUnit.SECONDS));
    if (coarse && age.abs().compareTo(COARSEST_TICK) < 0) {
      try {
        Thread.sleep(COARSEST_TICK.minus(age).toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
