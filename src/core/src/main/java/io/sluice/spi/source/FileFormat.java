package io.sluice.spi.source;

import io.sluice.spi.yaml.Section;
import java.io.IOException;
import java.util.Map;
import java.util.Set;

/**
 * A kind of file that can be a source. Implementations are found by {@code ServiceLoader}, also in
 * a project's {@code plugins/}, and are shared by all threads.
 *
 * <p>A file goes to the first of these: a {@linkplain #holdsFiles container} with its extension;
 * the format that an option {@linkplain #chosenBy chooses}; one with its extension; one that
 * {@linkplain #recognizes recognizes} it; the one that {@linkplain #readsAnyFile reads any file}.
 */
public interface FileFormat {
  /** The endings of its files' names, in lower case and with the dot. */
  Set<String> extensions();

  /**
   * The keys that it takes on a source, of those that only some formats have. A key that Sluice
   * does not know itself is its own, and arrives in {@link FileOptions#own}.
   */
  Set<String> options();

  /** Those of its own keys that choose it, whatever a file is called. */
  default Set<String> chosenBy() {
    return Set.of();
  }

  /** Refuses wrong values of its own keys, when the mapping is read and before any file is. */
  default void check(Section own) {}

  /** Whether a look at the file shows that it has this format, where its name leaves that open. */
  default boolean recognizes(SourceFile file, FileOptions options) throws IOException {
    return false;
  }

  /** Whether it gets the files that no other format takes. */
  default boolean readsAnyFile() {
    return false;
  }

  /** Whether it hands the files within its own to {@link FileOptions#formats}, with the options. */
  default boolean holdsFiles() {
    return false;
  }

  /** Whether the file has no rows, and so does not say which columns they would have. */
  default boolean isVoid(SourceFile file, FileOptions options) throws IOException {
    return false;
  }

  /**
   * Finds the table in a file. A fault in a row is left for whoever reads the rows.
   *
   * @param expectedNames names that the header is likely to have, in lower case, both with and
   *     without what is neither letter nor digit
   */
  FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException;

  /** The tables of a file that may hold several, in order, by their {@link SourceFile#part}. */
  default Map<SourceFile, FileTable> describeParts(
      SourceFile file, FileOptions options, Set<String> expectedNames) throws IOException {
    return Map.of(file, describe(file, options, expectedNames));
  }
}
