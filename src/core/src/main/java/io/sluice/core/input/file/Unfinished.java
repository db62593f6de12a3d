package io.sluice.core.input.file;

import io.sluice.spi.source.FileContent;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The content of a file that is still on its way, and so has not settled. */
record Unfinished(FileContent soFar) implements FileContent {
  private static final List<String> ENDINGS =
      List.of(".part", ".partial", ".filepart", ".crdownload", ".tmp");

  static SourceFile of(SourceFile file) {
    return new SourceFile(file.path(), new Unfinished(file.content()), file.stamp(), 0);
  }

  /** Whether the name is one under which programs upload, and the glob does not ask for such. */
  static boolean hasName(SourceFile file, String glob) {
    String path = file.path().toLowerCase(Locale.ROOT);
    return ENDINGS.stream()
        .anyMatch(
            ending -> path.endsWith(ending) && !glob.toLowerCase(Locale.ROOT).contains(ending));
  }

  @Override
  public InputStream open() throws IOException {
    return soFar.open();
  }

  @Override
  public Optional<String> version() {
    return soFar.version();
  }
}
