package io.sluice.connectors.tree;

import io.sluice.connectors.text.Prepared;
import io.sluice.connectors.text.Unpacked;
import io.sluice.connectors.tree.TreeQuery.Field;
import io.sluice.connectors.tree.TreeRecords.TreeColumn;
import io.sluice.core.input.values.InputNames;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.Guess;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.xml.validation.Schema;

/** Rows at any depth of an XML or JSON document, streamed. */
public final class TreeFormat implements FileFormat {
  private static final Set<String> EXTENSIONS =
      Set.of(
          ".xml", ".xml.gz", ".json", ".json.gz", ".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz");
  private static final int BYTES_LOOKED_AT = 1_024;

  private final RecentSurveys surveys = new RecentSurveys();
  private final Prepared<Optional<Schema>> schemas = new Prepared<>(TreeFormat::schema);

  @Override
  public Set<String> extensions() {
    return EXTENSIONS;
  }

  @Override
  public Set<String> options() {
    return Set.of("rows", "fields", "xsd", "encoding");
  }

  @Override
  public void check(Section own) {
    own.find("rows").ifPresent(TreeFormat::checkPath);
    own.find("fields").ifPresent(all -> all.entries().values().forEach(TreeFormat::checkPath));
    own.optional("xsd", Value::text);
  }

  private static void checkPath(Value path) {
    try {
      TreePath.parse(path.text());
    } catch (IllegalArgumentException e) {
      throw path.invalid(e.getMessage() + ".");
    }
  }

  /** Without options, a {@code .json} file is JSON Lines unless its first line opens a document. */
  @Override
  public boolean recognizes(SourceFile file, FileOptions options) throws IOException {
    if (options.own().keys().stream().anyMatch(options()::contains)) {
      return true;
    }
    if (!isCalled(file, "json") || options.skip() > 0) {
      return false;
    }
    String line = start(file).lines().findFirst().orElse("").strip();
    return line.startsWith("[") || line.endsWith("{") || line.endsWith("[");
  }

  @Override
  public boolean isVoid(SourceFile file, FileOptions options) throws IOException {
    Document document = new Document(file, syntax(file), options.givenEncoding());
    return document.syntax() == Syntax.JSON
        && Survey.of(document, query(document, options.own()), 1).rows() == 0;
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    Section own = options.own();
    Document document = new Document(file, syntax(file), options.givenEncoding());
    if (document.syntax() == Syntax.JSON) {
      own.refuse(List.of("xsd"), "JSON");
    }
    TreeQuery query = query(document, own);
    Schema schema = schemas.of(options).orElse(null);
    Survey.Findings findings = surveys.of(document, query);
    List<TreeColumn> columns = columns(query, findings, expectedNames);
    if (columns.isEmpty() && findings.rows() > 0) {
      throw file.fault("its rows have no values of their own. Give their paths under `fields`.");
    }
    List<Guess> guesses = new ArrayList<>();
    findings
        .unmatched()
        .forEach(field -> guesses.add(new Guess("fields", "no row has " + field.path())));
    if (document.syntax() == Syntax.XML
        && query.fields().isEmpty()
        && !findings.leftOut().isEmpty()) {
      String names = findings.leftOut().stream().map(Field::path).collect(Collectors.joining(", "));
      guesses.add(new Guess("fields", "what is empty or nested is not read: " + names));
    }
    return new FileTable(
        columns.stream().map(TreeColumn::name).toList(),
        FileTable.Habit.DECIMAL_POINT,
        /* grid= */ false,
        guesses,
        () -> new TreeRecords(document, query, columns, findings, schema));
  }

  private static Syntax syntax(SourceFile file) throws IOException {
    if (isCalled(file, "xml") || isCalled(file, "(nd)?jsonl?")) {
      return isCalled(file, "xml") ? Syntax.XML : Syntax.JSON;
    }
    String start = start(file);
    if (!start.matches("(?s)[<\\[{].*")) {
      throw file.fault("`rows` and `fields` need XML or JSON, and the file starts like neither.");
    }
    return start.startsWith("<") ? Syntax.XML : Syntax.JSON;
  }

  private static boolean isCalled(SourceFile file, String extension) {
    return file.path().toLowerCase(Locale.ROOT).matches(".*\\." + extension + "(\\.gz)?");
  }

  /** Its first characters of ASCII, without what a byte-order mark or UTF-16 adds. */
  private static String start(SourceFile file) throws IOException {
    return Unpacked.start(file, BYTES_LOOKED_AT).replaceAll("[^\\x01-\\x7f]", "").stripLeading();
  }

  private static TreeQuery query(Document document, Section own) throws IOException {
    String rows = own.optional("rows", Value::text);
    if (rows == null) {
      boolean isJson = document.syntax() == Syntax.JSON;
      boolean isPlain = isJson && (own.has("fields") || start(document.file()).startsWith("["));
      rows = isPlain ? "/" : RowsHint.of(document);
      if (!isJson || !rows.equals("/")) {
        throw document
            .file()
            .fault("say which parts of it are rows, such as `rows: " + rows + "`.");
      }
    }
    try {
      return TreeQuery.of(
          document.syntax(), rows, own.or("fields", all -> all.byKey(Value::text), Map.of()));
    } catch (IllegalArgumentException e) {
      throw own.origin().invalid(String.valueOf(e.getMessage()));
    }
  }

  /** Those of {@code fields}, then the rows' own values whose names are still free. */
  private static List<TreeColumn> columns(
      TreeQuery query, Survey.Findings findings, Set<String> expectedNames) {
    List<TreeColumn> columns = new ArrayList<>();
    query
        .fields()
        .forEach(field -> columns.add(new TreeColumn(field.name(), List.of(field), true)));
    Set<String> taken =
        columns.stream().map(column -> InputNames.bare(column.name())).collect(Collectors.toSet());
    Map<String, List<Field>> own = new LinkedHashMap<>();
    for (Field field : findings.own()) {
      if (!taken.contains(InputNames.bare(field.name()))) {
        own.computeIfAbsent(InputNames.normal(field.name()), name -> new ArrayList<>()).add(field);
      }
    }
    own.forEach(
        (name, spellings) ->
            columns.add(
                new TreeColumn(
                    spellings.get(0).name(),
                    spellings,
                    expectedNames.contains(InputNames.bare(name)))));
    return columns;
  }

  private static Optional<Schema> schema(FileOptions options) {
    return options
        .own()
        .find("xsd")
        .map(xsd -> SchemaCheck.read(options.projectFolder().resolve(xsd.text()), xsd.text()));
  }
}
