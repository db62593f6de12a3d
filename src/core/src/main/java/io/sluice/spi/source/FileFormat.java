package io.sluice.spi.source;

import io.sluice.core.mapping.Source;
import java.io.IOException;
import java.util.Map;
import java.util.Set;

/** A kind of file that can be a source. Implementations are found by {@code ServiceLoader}. */
public interface FileFormat {

  /** The endings of its files' names, in lower case; none for the format of all other files. */
  Set<String> extensions();

  /** Which of the options that only some formats have, such as {@code sheet}, this one has. */
  Set<String> options();

  /**
   * Finds the table in a file. A fault in a row is left for whoever reads the rows.
   *
   * @param expectedNames names that the header is likely to have, in their {@link
   *     InputNames#normal} and {@link InputNames#bare} form
   */
  FileTable describe(SourceFile file, Source.File options, Set<String> expectedNames)
      throws IOException;

  /** The tables of a file that may hold several, in order, by their {@link SourceFile#part}. */
  default Map<SourceFile, FileTable> describeParts(
      SourceFile file, Source.File options, Set<String> expectedNames) throws IOException {
    return Map.of(file, describe(file, options, expectedNames));
  }
}
