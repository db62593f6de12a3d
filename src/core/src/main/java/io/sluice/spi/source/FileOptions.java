package io.sluice.spi.source;

import io.sluice.spi.yaml.Section;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a mapping says about how its files are read.
 *
 * @param delimiter one character; null means to find it out
 * @param givenEncoding null if the mapping names none
 * @param names the columns of a file without a header, otherwise empty
 * @param skip lines to pass over at the top of each file
 * @param sheet a name, or a pattern with {@code *}; null means the first
 * @param decimal the decimal separator, {@code .} or {@code ,}; null means to find it out
 * @param types SQL type names by column
 * @param own the keys that formats bring, as written
 * @param projectFolder where the paths in those keys start
 */
public record FileOptions(
    @Nullable String delimiter,
    @Nullable Charset givenEncoding,
    boolean header,
    List<String> names,
    int skip,
    @Nullable String sheet,
    @Nullable String decimal,
    Map<String, String> types,
    Conventions conventions,
    Section own,
    Path projectFolder,
    Formats formats) {

  /** All installed formats, with these options. */
  @FunctionalInterface
  public interface Formats {
    /** The tables of a file, from whichever format fits it. */
    Map<SourceFile, FileTable> describe(SourceFile file, Set<String> expectedNames);
  }

  public Charset encoding() {
    return Objects.requireNonNullElse(givenEncoding, StandardCharsets.UTF_8);
  }
}
