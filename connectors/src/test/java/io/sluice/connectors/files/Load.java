package io.sluice.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.SpellingsSettledException;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.FileSource;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.StoredValues;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.FileDelivery;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.Conventions;
import io.sluice.spi.yaml.Section;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Reads files as a load step does. A row is shown as its values between bars: {@code ~} is null,
 * and {@code !x} is a value x that does not convert.
 */
final class Load {
  static final SqlType TEXT = SqlType.of(Kind.TEXT, "text");
  static final SqlType INTEGER = new SqlType(Kind.INTEGER, "integer", 32, 0, false);
  static final SqlType NUMBER = SqlType.of(Kind.DECIMAL, "numeric");
  static final SqlType DATE = SqlType.of(Kind.DATE, "date");
  static final SqlType TIMESTAMP = new SqlType(Kind.TIMESTAMP, "timestamp", 0, 6, false);

  private final Path folder;
  private final String glob;
  private final Map<String, SqlType> types = new LinkedHashMap<>();

  String delimiter;
  Charset encoding = StandardCharsets.UTF_8;
  List<String> names = List.of();
  int skip;
  String sheet;
  List<String> nullText = List.of();
  String dateFormat;
  String decimal;
  Conventions.Quote quote;
  boolean escapes;
  int yearsFrom = Conventions.DEFAULT.yearsFrom();
  Conventions.Rows hiddenRows;
  Conventions.Rows totalRows;
  Conventions.MergedCells mergedCells;
  boolean surveyFirst;
  boolean withLines;
  int restarts;
  Map<String, String> declared = Map.of();
  List<String> conditions = List.of();
  List<String> notes = List.of();

  Load(Path folder, String glob) {
    this.folder = folder;
    this.glob = glob;
  }

  /** Reads only the columns given this way; without any, all are read as text. */
  Load as(String column, SqlType type) {
    types.put(column, type);
    return this;
  }

  Load withLines() {
    withLines = true;
    return this;
  }

  FileSource source() {
    Source.File options =
        new Source.File(
            glob,
            delimiter,
            encoding,
            names.isEmpty(),
            names,
            skip,
            sheet,
            nullText,
            dateFormat,
            decimal,
            declared,
            Source.IfMissing.ERROR,
            false,
            null,
            new Conventions(quote, escapes, yearsFrom, hiddenRows, totalRows, mergedCells),
            Section.EMPTY,
            FileDelivery.LOCAL,
            false);
    return new FileSource(
            SourceFiles.matching(folder, glob), FileFormats.builtIn(options), types.keySet())
        .filteredBy(conditions);
  }

  List<String> columns() {
    return source().columns().stream().map(Column::name).toList();
  }

  List<String> rows() {
    FileSource source = source();
    List<Column> columns = source.columns();
    List<Reading> readings = new ArrayList<>();
    types.forEach(
        (name, type) -> {
          Column column =
              InputNames.find(columns, Column::name, name)
                  .orElseThrow(() -> SluiceException.failed(glob + " lacks " + name));
          readings.add(new Reading(columns.indexOf(column), type));
        });
    for (int column = 0; types.isEmpty() && column < columns.size(); column++) {
      readings.add(new Reading(column, TEXT));
    }
    try {
      return rows(source, readings);
    } catch (SpellingsSettledException e) {
      restarts++;
      return rows(source, readings);
    }
  }

  /** The message of the fault that ends the reading. */
  String fault() {
    SluiceException fault = catchThrowableOfType(SluiceException.class, this::rows);
    assertThat(fault).as("a fault of the file").isNotNull();
    assertThat(fault.kind()).isEqualTo(SluiceException.Kind.FAILED);
    return fault.getMessage();
  }

  private List<String> rows(FileSource source, List<Reading> readings) {
    List<String> shown = new ArrayList<>();
    try (TextRows rows = source.open(readings, surveyFirst)) {
      while (rows.next()) {
        String row = rows.malformed() == null ? values(source, rows, readings) : rows.malformed();
        shown.add(withLines ? rows.line() + ": " + row : row);
      }
      notes = rows.notes().stream().map(Note::text).toList();
    }
    return shown;
  }

  private static String values(FileSource source, TextRows rows, List<Reading> readings) {
    StringJoiner row = new StringJoiner("|");
    for (int i = 0; i < readings.size(); i++) {
      Reading reading = readings.get(i);
      String arrived = rows.arrived(reading.column());
      String converted = rows.converted(i);
      if (converted != null) {
        String name = source.columns().get(reading.column()).name();
        assertThat(StoredValues.convert(arrived, reading.type(), name, rows.spellings()))
            .as("the same value, taken up from the error stack")
            .isEqualTo(converted);
      }
      row.add(
          converted != null
              ? converted
              : arrived == null || arrived.isBlank() ? "~" : "!" + arrived);
    }
    return row.toString();
  }
}
