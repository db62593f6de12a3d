package io.sluice.core.flow;

import io.sluice.core.Plurals;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Keyword;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text in a column as a file of its own, and gives a row for each that it has.
 *
 * @param own the keys that the file format takes
 */
record ParseNode(String column, Format format, Section own, Map<String, String> types, boolean keep)
    implements StreamingNode {

  static final NodeKind KIND = NodeKind.from("parse", node -> read(node.required("parse")));

  private static final List<String> OF_TREES = List.of("rows", "fields", "xsd");
  private static final List<String> OF_PATTERNS = List.of("pattern", "record_start", "ignore");

  private static final Pattern GROUP = Pattern.compile("\\(\\?P?<(\\w+)>");

  /** How the text is read. */
  enum Format implements Keyword {
    XML,
    JSON,
    PATTERN
  }

  private static ParseNode read(Value value) {
    Section parse =
        value.section(
            Stream.of(List.of("column", "format", "types", "keep"), OF_TREES, OF_PATTERNS)
                .flatMap(List::stream)
                .toList());
    Format format =
        parse.has("pattern")
            ? parse.keyword("format", Format.PATTERN)
            : parse.required("format").keyword(Format.class);
    boolean isTree = format != Format.PATTERN;
    parse.refuse(isTree ? OF_PATTERNS : OF_TREES, "the format '" + format.keyword() + "'");
    if (format == Format.JSON) {
      parse.refuse(List.of("xsd"), "JSON");
    }
    if (isTree) {
      NameReader.bySomeColumns(parse.required("fields"), Value::text);
    }
    if (format != Format.JSON) {
      parse.required(isTree ? "rows" : "pattern");
    }
    return new ParseNode(
        parse.required("column").text(),
        format,
        parse.only(isTree ? OF_TREES : OF_PATTERNS),
        parse.or("types", types -> NameReader.byColumn(types, NameReader::sqlType), Map.of()),
        parse.flag("keep"));
  }

  @Override
  public List<Fault> faults(String node) {
    return List.of(new Fault("parse", node, List.of(column), "parses as " + format.keyword()));
  }

  /** A pattern's groups are found by their spelling, as no format can be asked here. */
  @Override
  public Map<String, List<String>> made() {
    Stream<String> names =
        format == Format.PATTERN
            ? GROUP.matcher(own.required("pattern").text()).results().map(group -> group.group(1))
            : own.required("fields").entries().keySet().stream();
    Map<String, List<String>> made = new LinkedHashMap<>();
    names.forEach(name -> made.put(name, List.of(column)));
    return made;
  }

  @Override
  public boolean leavesUntyped(String name, Database database) {
    return Lineage.isAmong(made().keySet(), name) && !Lineage.isAmong(types.keySet(), name);
  }

  @Override
  public List<Field> arguments(NodeScope scope) {
    return List.of(scope.input().fields("i").get(column));
  }

  @Override
  public List<Column> results(NodeScope scope) {
    reader(scope).check(own);
    return scope.typed(List.copyOf(made().keySet()), types);
  }

  /** Each of many rows would have a copy of the whole text, so it stays only where it is wanted. */
  @Override
  public Select select(NodeScope scope) {
    Fields input = scope.input().fields("i");
    boolean wanted = keep || scope.flow().plan().fedType(scope.node().name(), column).isPresent();
    return new StreamedRows(scope, results(scope))
        .addedTo((wanted ? input : input.without(arguments(scope))).selections());
  }

  @Override
  public Mapper mapper(NodeScope scope) {
    FileFormat reader = reader(scope);
    FileOptions options = FileFormats.ofValues(scope.flow().project().folder(), own);
    List<String> names = List.copyOf(made().keySet());
    Fault fault = faults(scope.node().name()).get(0);
    return (rows, results) -> {
      AtomicLong empty = new AtomicLong();
      rows.forEachOrdered(
          row -> {
            String text = row.values().get(0);
            if (text == null || text.isBlank()) {
              results.add(row, Collections.nCopies(names.size(), null));
              return;
            }
            SourceFile file =
                SourceFile.of(
                    column + "." + format.keyword(), text.getBytes(StandardCharsets.UTF_8));
            try {
              FileTable table = reader.describe(file, options, Set.of());
              if (!parse(file, table, names, values -> results.add(row, values))) {
                empty.incrementAndGet();
              }
            } catch (IOException e) {
              results.reject(row, fault, why(file, file.unreadable(e)));
            } catch (SluiceException e) {
              if (e.kind() != SluiceException.Kind.FAILED || e instanceof DatabaseException) {
                throw e;
              }
              results.reject(row, fault, why(file, e));
            }
          });
      if (empty.get() > 0) {
        scope.count(
            "The node %s dropped %s, in whose %s it found no rows."
                .formatted(scope.node().name(), Plurals.count(empty.get(), "row"), column));
      }
    };
  }

  /** Says whether the text has any rows. */
  static boolean parse(
      SourceFile file, FileTable table, List<String> names, Consumer<List<@Nullable String>> rows)
      throws IOException {
    int[] fields = names.stream().mapToInt(table.names()::indexOf).toArray();
    boolean any = false;
    try (FileRecords records = table.opener().open()) {
      while (records.next()) {
        String malformed = records.malformed();
        if (malformed != null) {
          throw file.fault(malformed);
        }
        List<@Nullable String> values = new ArrayList<>();
        Arrays.stream(fields).forEach(field -> values.add(field < 0 ? null : records.value(field)));
        rows.accept(values);
        any = true;
      }
    }
    return any;
  }

  private String why(SourceFile file, SluiceException fault) {
    return String.valueOf(fault.getMessage()).replace(file.path(), column);
  }

  private FileFormat reader(NodeScope scope) {
    return reader(scope, format == Format.PATTERN ? "pattern" : "fields", own);
  }

  /** The installed format that has this key, and takes these. */
  static FileFormat reader(NodeScope scope, String key, Section own) {
    return scope.flow().project().folder().plugins().formats().stream()
        .filter(installed -> installed.options().contains(key))
        .filter(installed -> installed.options().containsAll(own.keys()))
        .findFirst()
        .orElseThrow(
            () -> SluiceException.invalid("No format reads it. Is sluice-connectors installed?"));
  }
}
