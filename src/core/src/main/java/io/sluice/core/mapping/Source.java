package io.sluice.core.mapping;

import io.sluice.spi.source.Conventions;
import io.sluice.spi.yaml.Keyword;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where input rows come from. */
public sealed interface Source {

  /** The parameters that it may use other than in SQL. */
  default Stream<String> parameterNames() {
    return Stream.empty();
  }

  /** The connection that it names. */
  default @Nullable String connection() {
    return null;
  }

  /** Itself, if it is one file or a glob. */
  default Stream<File> files() {
    return Stream.empty();
  }

  /** How its values are read, if they arrive as text without types. */
  default Optional<File> text() {
    return Optional.empty();
  }

  /** Whether its values arrive as text without types, and in an order of their own. */
  default boolean isText() {
    return text().isPresent();
  }

  /** The SQL type names that the mapping gives to columns of text. */
  default Map<String, String> types() {
    return Map.of();
  }

  /** Whether it is a table or a query. */
  default boolean isDatabase() {
    return !isText() && !isFlow();
  }

  /** The table that it names, as written. */
  default Optional<String> tableName() {
    return Optional.empty();
  }

  default Optional<String> querySql() {
    return Optional.empty();
  }

  default boolean isFlow() {
    return false;
  }

  /** Whether a run gets only the rows that no earlier one has loaded, by the source's own word. */
  default boolean isReadOnce() {
    return false;
  }

  /**
   * One file, or all that match a glob.
   *
   * @param path a path or glob, relative to the project folder; for a Camunda document, the
   *     variable that has its reference
   * @param delimiter one character; null means to find it out
   * @param givenEncoding null means UTF-8
   * @param names the columns of a file without a header, otherwise empty
   * @param skip lines to pass over at the top of each file
   * @param sheet a name, or a pattern with {@code *}; null means the first
   * @param nullText spellings of null besides the empty field
   * @param dateFormat a {@code java.time} pattern
   * @param decimal the decimal separator, {@code .} or {@code ,}; null means to find it out
   * @param types SQL type names by column
   * @param own the keys that file formats bring
   */
  record File(
      String path,
      @Nullable String delimiter,
      @Nullable Charset givenEncoding,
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
      Section own,
      FileDelivery delivery,
      boolean isDocument)
      implements Source {

    public File {
      names = List.copyOf(names);
      nullText = List.copyOf(nullText);
      types = Copies.ordered(types);
    }

    @Override
    public Stream<File> files() {
      return Stream.of(this);
    }

    @Override
    public Optional<File> text() {
      return Optional.of(this);
    }

    @Override
    public @Nullable String connection() {
      return delivery.connection();
    }

    @Override
    public boolean isReadOnce() {
      return once;
    }

    /** The path with every option at its default. */
    public static File of(String path) {
      return of(path, null, Conventions.DEFAULT);
    }

    /** A file as {@code errors export} writes it. */
    public static File exported(String path, Charset encoding) {
      return of(path, encoding, Conventions.ofExport(path));
    }

    private static File of(String path, @Nullable Charset encoding, Conventions conventions) {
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
          Section.EMPTY,
          FileDelivery.LOCAL,
          false);
    }
  }

  /**
   * A source of a kind that a {@code RowSource} brings.
   *
   * @param written all its keys
   * @param isReadOnce whether it has a position. Only a mapping that was read with its plugins
   *     knows.
   * @param values how its texts are read; the path is the key of its kind
   */
  record Provided(Section written, @Nullable String connection, boolean isReadOnce, File values)
      implements Source {
    private static final Pattern PARAMETER = Pattern.compile(":([A-Za-z_]\\w*)");

    /** What its {@code watermark} lists under {@code per}, if it has both. */
    public @Nullable List<String> per() {
      return written
          .find("watermark")
          .filter(Value::isMap)
          .map(watermark -> watermark.entries().get("per"))
          .map(per -> per.each(Value::text))
          .orElse(null);
    }

    /** All that its keys spell as {@code :name}. */
    @Override
    public Stream<String> parameterNames() {
      return PARAMETER.matcher(written.toString()).results().map(found -> found.group(1));
    }

    @Override
    public Optional<File> text() {
      return Optional.of(values);
    }

    @Override
    public Map<String, String> types() {
      return values.types();
    }
  }

  /** What a step does when no file matches. */
  enum IfMissing implements Keyword {
    ERROR,
    SKIP
  }

  /** A table or view; without a connection, in the target's database. */
  record Table(String table, @Nullable String connection) implements Source {
    @Override
    public Optional<String> tableName() {
      return Optional.of(table);
    }
  }

  /** A query; without a connection, on the target's database. */
  record Query(String sql, @Nullable String connection) implements Source {
    @Override
    public Optional<String> querySql() {
      return Optional.of(sql);
    }
  }

  /** A node of the mapping's flow, or one group of a {@code route} node. */
  record Flow(String node, @Nullable String group) implements Source {
    @Override
    public boolean isFlow() {
      return true;
    }

    /** As typed: {@code NODE} or {@code NODE.GROUP}. */
    @Override
    public String toString() {
      return group == null ? node : node + "." + group;
    }
  }
}
