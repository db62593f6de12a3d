package io.sluice.connectors.text;

import io.sluice.spi.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.IOFunction;

/**
 * A file on disk, for a format that cannot be read from front to back.
 *
 * @param temporary whether it was made for this, because the bytes lie elsewhere, as in a zip
 */
public record LocalCopy(Path path, boolean temporary) implements Closeable {
  public static LocalCopy of(SourceFile file) throws IOException {
    Optional<Path> onDisk = file.content().onDisk();
    if (onDisk.isPresent()) {
      return new LocalCopy(onDisk.get(), false);
    }
    LocalCopy copy = new LocalCopy(Files.createTempFile("sluice-", null), true);
    try (InputStream in = file.open();
        OutputStream out = Files.newOutputStream(copy.path())) {
      in.transferTo(out);
      return copy;
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  /** Opens what reads the copy, and removes the copy if that fails. */
  public <T> T openedBy(IOFunction<Path, T> opener) throws IOException {
    try {
      return opener.apply(path);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    if (temporary) {
      Files.deleteIfExists(path);
    }
  }
}
