package io.sluice.spi.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The bytes of a {@link SourceFile}, wherever they lie. They may be read any number of times. */
@FunctionalInterface
public interface FileContent {
  InputStream open() throws IOException;

  /** The bytes as a file of this machine, if they are one. */
  default Optional<Path> onDisk() {
    return Optional.empty();
  }

  /** What changes with the bytes, if that can be told without fetching them from a server. */
  default Optional<String> version() {
    return Optional.empty();
  }

  /** The table, if the content is rows already and needs no format. */
  default Optional<FileTable> table() {
    return Optional.empty();
  }

  /** A file of this machine. */
  record Local(Path file) implements FileContent {
    @Override
    public InputStream open() throws IOException {
      return Files.newInputStream(file);
    }

    @Override
    public Optional<Path> onDisk() {
      return Optional.of(file);
    }
  }
}
