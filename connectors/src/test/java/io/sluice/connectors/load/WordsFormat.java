package io.sluice.connectors.load;

import io.sluice.connectors.delimited.DelimitedFormat;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/** A format as a plugin brings one: a row for each word, in the column that {@code words} names. */
public final class WordsFormat implements FileFormat {
  @Override
  public Set<String> extensions() {
    return Set.of();
  }

  @Override
  public Set<String> options() {
    return Set.of("words");
  }

  @Override
  public Set<String> chosenBy() {
    return options();
  }

  @Override
  public void check(Section own) {
    own.optional("words", Value::text);
  }

  @Override
  public boolean recognizes(SourceFile file, FileOptions options) throws IOException {
    return text(file).startsWith("WORDS ");
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    String lines =
        options.own().or("words", Value::text, "word")
            + "\n"
            + text(file).replace("WORDS ", "").replace(' ', '\n');
    return new DelimitedFormat()
        .describe(
            SourceFile.of(file.path(), lines.getBytes(StandardCharsets.UTF_8)),
            options,
            expectedNames);
  }

  private static String text(SourceFile file) throws IOException {
    try (InputStream bytes = file.open()) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
