package io.sluice.core.mapping;

import io.sluice.spi.source.Conventions;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the options of a file, or of another source whose values arrive as text. */
final class FileSourceReader {
  static final List<String> OPTIONS =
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
          "settle",
          "marker",
          "archive");
  private static final List<String> OF_DELIMITED = List.of("delimiter", "quote", "escape");
  private static final List<String> OF_GRIDS = List.of("header", "names", "total_rows");
  private static final List<String> OF_WORKBOOKS = List.of("sheet", "hidden_rows", "merged_cells");

  /** Those that say how text becomes a value. */
  static final List<String> OF_VALUES =
      List.of("null_text", "date_format", "years_from", "decimal", "types");

  private FileSourceReader() {}

  static Source.File read(Section source, String path, Section own, boolean isDocument) {
    if (source.has("file")) {
      refuseOptionsOfOtherFormats(source, path);
    }
    boolean header = source.or("header", Value::flag, true);
    List<String> names = source.or("names", NameReader::someColumns, List.of());
    if (header && !names.isEmpty()) {
      throw source
          .required("names")
          .invalid(
              "needs 'header: false'. To replace a header that the file has, also add 'skip: 1'.");
    }
    return new Source.File(
        path,
        source.optional("delimiter", FileSourceReader::delimiter),
        source.optional("encoding", FileSourceReader::encoding),
        header,
        names,
        source.or("skip", skip -> (int) skip.whole(0, Integer.MAX_VALUE), 0),
        source.optional("sheet", Value::text),
        source.written("null_text").map(texts -> texts.each(Value::raw)).orElse(List.of()),
        source.optional("date_format", FileSourceReader::dateFormat),
        source.optional("decimal", FileSourceReader::decimal),
        source.or("types", types -> NameReader.byColumn(types, NameReader::sqlType), Map.of()),
        source.keyword("if_missing", Source.IfMissing.ERROR),
        source.or("once", OnceReader::isOn, false),
        source.optional("settle", settle -> settle.duration("a duration, such as 30s or 10m")),
        conventions(source),
        own,
        source.has("file") ? FileDelivery.read(source, path) : FileDelivery.LOCAL,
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
    Conventions.Quote quote = source.optional("quote", FileSourceReader::quote);
    boolean escapes = source.or("escape", FileSourceReader::escapes, false);
    String delimiter = source.optional("delimiter", FileSourceReader::delimiter);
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

  static String delimiter(Value value) {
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
