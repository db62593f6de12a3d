package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where input rows come from. */
public sealed interface Source {

  /** The connection that a table or query names. */
  default @Nullable String connection() {
    return null;
  }

  /**
   * One file, or all that match a glob.
   *
   * @param path a path or glob, relative to the project folder; for a Camunda document, the
   *     variable that has its reference
   * @param delimiter one character; null means to find it out
   * @param names the columns of a file without a header, otherwise empty
   * @param skip lines to pass over at the top of each file
   * @param sheet a name, or a pattern with {@code *}; null means the first
   * @param nullText spellings of null besides the empty field
   * @param dateFormat a {@code java.time} pattern
   * @param decimal the decimal separator, {@code .} or {@code ,}; null means to find it out
   * @param types SQL type names by column
   */
  record File(
      String path,
      @Nullable String delimiter,
      Charset encoding,
      boolean header,
      List<String> names,
      int skip,
      @Nullable String sheet,
      List<String> nullText,
      @Nullable String dateFormat,
      @Nullable String decimal,
      Map<String, String> types,
      IfMissing ifMissing,
      boolean once,
      @Nullable Duration settle,
      Conventions conventions,
      boolean isDocument)
      implements Source {

    public File {
      names = List.copyOf(names);
      nullText = List.copyOf(nullText);
      types = Copies.ordered(types);
    }

    /** The path with every option at its default. */
    public static File of(String path) {
      return of(path, StandardCharsets.UTF_8, Conventions.DEFAULT);
    }

    /** A file as {@code errors export} writes it. */
    public static File exported(String path, Charset encoding) {
      return of(path, encoding, Conventions.ofExport(path));
    }

    private static File of(String path, Charset encoding, Conventions conventions) {
      return new File(
          path,
          null,
          encoding,
          true,
          List.of(),
          0,
          null,
          List.of(),
          null,
          null,
          Map.of(),
          IfMissing.ERROR,
          false,
          null,
          conventions,
          false);
    }
  }

  /** What a step does when no file matches. */
  enum IfMissing implements Keyword {
    ERROR,
    SKIP
  }

  /** A table or view; without a connection, in the target's database. */
  record Table(String table, @Nullable String connection) implements Source {}

  /** A query; without a connection, on the target's database. */
  record Query(String sql, @Nullable String connection) implements Source {}

  /** A node of the mapping's flow, or one group of a {@code route} node. */
  record Flow(String node, @Nullable String group) implements Source {
    /** As typed: {@code NODE} or {@code NODE.GROUP}. */
    @Override
    public String toString() {
      return group == null ? node : node + "." + group;
    }
  }
}
