package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a file, table or query source, of a step or of a flow node. */
final class SourceReader {
  static final List<String> FILE_OPTIONS =
      List.of(
          "delimiter",
          "quote",
          "escape",
          "encoding",
          "header",
          "names",
          "skip",
          "sheet",
          "hidden_rows",
          "merged_cells",
          "total_rows",
          "null_text",
          "date_format",
          "years_from",
          "decimal",
          "types",
          "if_missing",
          "once",
          "settle");
  private static final List<String> OF_DELIMITED = List.of("delimiter", "quote", "escape");
  private static final List<String> OF_GRIDS = List.of("header", "names", "total_rows");
  private static final List<String> OF_WORKBOOKS = List.of("sheet", "hidden_rows", "merged_cells");

  private static final List<String> KINDS = List.of("file", "table", "query", "flow", "document");
  private static final List<String> KEYS =
      Stream.of(KINDS, List.of("connection", "optional"), FILE_OPTIONS)
          .flatMap(List::stream)
          .toList();

  private SourceReader() {}

  static Source stepSource(Value value) {
    Section source = value.section(KEYS);
    String kind = source.oneOf(KINDS);
    if (kind.equals("flow")) {
      source.allowOnly(List.of("flow", "optional"), "a 'flow' source");
      return reference(source.required("flow"));
    }
    if (kind.equals("document")) {
      source.refuse(List.of("connection", "settle"), "a 'document' source");
      Value variable = source.required("document");
      return file(
          source,
          NameReader.identifier(variable.text(), "variable", variable.origin()),
          /* isDocument= */ true);
    }
    return read(source, kind);
  }

  /** The columns that a step's source calls optional, or a node whose rows reach it. */
  static List<String> optional(Value value, FlowGraph graph) {
    Section source = value.section(KEYS);
    List<String> optional = source.or("optional", NameReader::columns, List.of());
    String read = source.or("flow", flow -> reference(flow).node(), "");
    Stream<String> ofNodes =
        graph.nodes().stream()
            .filter(node -> node.name().equals(read))
            .flatMap(node -> graph.upTo(read).stream())
            .flatMap(
                node ->
                    node.operation() instanceof Operation.Read rows
                        ? rows.optional().stream()
                        : Stream.empty());
    return Stream.concat(optional.stream(), ofNodes).distinct().toList();
  }

  static Source read(Section source, String kind) {
    if (kind.equals("file")) {
      source.refuse(List.of("connection"), "a 'file' source");
      return file(source, source.required("file").text(), /* isDocument= */ false);
    }
    source.refuse(FILE_OPTIONS, "a '" + kind + "' source, only to a 'file'");
    String connection = source.optional("connection", Value::text);
    return kind.equals("table")
        ? new Source.Table(source.required("table").text(), connection)
        : new Source.Query(source.required("query").sql(), connection);
  }

  static Source.Flow reference(Value value) {
    String text = value.text();
    int dot = text.indexOf('.');
    return dot < 0
        ? new Source.Flow(text, null)
        : new Source.Flow(text.substring(0, dot), text.substring(dot + 1));
  }

  private static Source.File file(Section source, String path, boolean isDocument) {
    if (!isDocument) {
      refuseOptionsOfOtherFormats(source, path);
    }
    boolean header = source.or("header", Value::flag, true);
    List<String> names = source.or("names", NameReader::someColumns, List.of());
    if (!header && names.isEmpty()) {
      throw source
          .origin()
          .at("header")
          .invalid("'header: false' needs 'names'. List the file's columns there, in order.");
    }
    if (header && !names.isEmpty()) {
      throw source
          .required("names")
          .invalid(
              "needs 'header: false'. To replace a header that the file has, also add 'skip: 1'.");
    }
    return new Source.File(
        path,
        source.optional("delimiter", SourceReader::delimiter),
        source.or("encoding", SourceReader::encoding, StandardCharsets.UTF_8),
        header,
        names,
        source.or("skip", skip -> (int) skip.whole(0, Integer.MAX_VALUE), 0),
        source.optional("sheet", Value::text),
        source.written("null_text").map(texts -> texts.each(Value::raw)).orElse(List.of()),
        source.optional("date_format", SourceReader::dateFormat),
        source.optional("decimal", SourceReader::decimal),
        source.or("types", types -> NameReader.byColumn(types, NameReader::sqlType), Map.of()),
        source.keyword("if_missing", Source.IfMissing.ERROR),
        source.or("once", OnceReader::isOn, false),
        source.optional("settle", settle -> settle.duration("a duration, such as 30s or 10m")),
        conventions(source),
        isDocument);
  }

  private static void refuseOptionsOfOtherFormats(Section source, String path) {
    String extension = path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    List<List<String>> meaningless =
        switch (extension) {
          case "xlsx" -> List.of(OF_DELIMITED, List.of("encoding"));
          case "jsonl" -> List.of(OF_DELIMITED, OF_GRIDS, OF_WORKBOOKS);
          case "parquet" ->
              List.of(OF_DELIMITED, List.of("encoding", "skip"), OF_GRIDS, OF_WORKBOOKS);
          case "csv", "tsv", "txt", "gz" -> List.of(OF_WORKBOOKS);
          default -> List.of();
        };
    meaningless.forEach(options -> source.refuse(options, "a ." + extension + " file"));
  }

  private static Conventions conventions(Section source) {
    Conventions.Quote quote = source.optional("quote", SourceReader::quote);
    boolean escapes = source.or("escape", SourceReader::escapes, false);
    String delimiter = source.optional("delimiter", SourceReader::delimiter);
    if ((quote == Conventions.Quote.SINGLE && "'".equals(delimiter))
        || (escapes && "\\".equals(delimiter))) {
      throw source.required("delimiter").invalid("must differ from 'quote' and 'escape'.");
    }
    if (source.has("years_from")
        && !source.or("date_format", Value::text, "").matches(".*(?<![yu])(yy?|uu?)(?![yu]).*")) {
      throw source
          .required("years_from")
          .invalid("needs a 'date_format' with yy, such as dd/MM/yy. Add one, or remove it.");
    }
    return new Conventions(
        quote,
        escapes,
        source.or("years_from", year -> (int) year.whole(1, 9900), Conventions.DEFAULT.yearsFrom()),
        source.optional("hidden_rows", rows -> rows.keyword(Conventions.Rows.class)),
        source.optional("total_rows", rows -> rows.keyword(Conventions.Rows.class)),
        source.optional("merged_cells", cells -> cells.keyword(Conventions.MergedCells.class)));
  }

  private static Conventions.Quote quote(Value value) {
    return switch (value.raw()) {
      case "none" -> Conventions.Quote.NONE;
      case "\"" -> Conventions.Quote.DOUBLE;
      case "'" -> Conventions.Quote.SINGLE;
      default -> throw value.mustBe("none, '\"' or \"'\"");
    };
  }

  private static boolean escapes(Value value) {
    if (!value.raw().equals("\\")) {
      throw value.mustBe("one backslash, written \"\\\\\" or '\\'");
    }
    return true;
  }

  private static String delimiter(Value value) {
    String text = value.raw();
    if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
      return "\t";
    }
    if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw value.mustBe(
          "one character in quotes, such as \";\" or \"\\t\", and neither a quote nor a line end");
    }
    return text;
  }

  private static Charset encoding(Value value) {
    try {
      return Charset.forName(value.text());
    } catch (IllegalArgumentException e) {
      throw value.mustBe(
          "the name of a character set, such as UTF-8, UTF-16, windows-1252 or ISO-8859-1");
    }
  }

  private static String dateFormat(Value value) {
    String meant = DateSlips.mended(value.text());
    if (!meant.equals(value.text())) {
      throw value.invalid(
          "is a java.time pattern, in which %s does not mean what it seems. Write %s instead."
              .formatted(value.text(), meant));
    }
    try {
      var unused = DateTimeFormatter.ofPattern(value.text(), Locale.ROOT);
      return value.text();
    } catch (IllegalArgumentException e) {
      throw value.mustBe("a java.time pattern, such as dd/MM/yyyy (" + e.getMessage() + ")");
    }
  }

  private static String decimal(Value value) {
    if (!List.of(".", ",").contains(value.raw())) {
      throw value.mustBe("\".\" or \",\"");
    }
    return value.raw();
  }
}
