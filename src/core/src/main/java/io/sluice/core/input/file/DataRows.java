package io.sluice.core.input.file;

import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.values.ColumnSpelling;
import io.sluice.core.input.values.DateEvidence;
import io.sluice.core.input.values.FileSpellings;
import io.sluice.core.input.values.NumberEvidence;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.Values;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.Conventions.Rows;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Moves a file's records on from one row of data to the next. It passes over what surely is none,
 * and stops at what would load as data and may be none.
 */
final class DataRows implements Closeable {
  /** Among so many lines that a quote has swallowed, one may be bad, as any row may. */
  private static final int LINES_FOR_EACH_BAD_ONE = 4;

  private final MatchedFile file;
  private final Source.File options;
  private final List<Reading> readings;
  private final FileNotes notes;
  private final ColumnSpelling spelling;
  private final FileRecords records;
  private final @Nullable RepeatedHeader header;
  private final @Nullable TotalRows totals;
  private long met;

  /**
   * Opens the file.
   *
   * @param conditions the SQL that filters these rows
   */
  DataRows(
      MatchedFile file,
      Source.File options,
      List<Reading> readings,
      List<String> conditions,
      FileNotes notes)
      throws IOException {
    this.file = file;
    this.options = options;
    this.readings = readings;
    this.notes = notes;
    this.spelling = FileSpellings.declared(options).of("");
    FileTable table = file.table();
    Rows choice = options.conventions().totalRows();
    // A filter that names totals knows of them.
    boolean readsTotals =
        choice == null
            ? conditions.stream().anyMatch(TotalLabels::isQuotedIn)
            : choice == Rows.READ;
    this.header = table.grid() ? new RepeatedHeader(file.file(), table.names()) : null;
    this.totals = table.grid() && !readsTotals ? new TotalRows(table) : null;
    this.records = table.opener().open();
    for (Reading reading : readings) {
      if (reading.type().kind() == Kind.BINARY && file.field(reading.column()) >= 0) {
        records.readAsBytes(file.field(reading.column()));
      }
    }
  }

  FileRecords records() {
    return records;
  }

  /** How many records it has met, data or not. */
  long met() {
    return met;
  }

  /**
   * Moves to the next row of data, if there is one.
   *
   * @param loaded how many records at the top were dealt with in an earlier run, data or not
   */
  boolean next(long loaded) throws IOException {
    while (records.next()) {
      if (++met <= loaded) {
        // The totals below must know those above.
        if (totals != null) {
          totals.is(records);
        }
      } else if (header != null && header.is(records)) {
        count("Repeated headers passed over");
      } else if (!passesOverHidden() && !passesOverTotal()) {
        refuseSwallowedRows(records.linesAsRows());
        if (records.remedy() != null) {
          count("Malformed rows that " + records.remedy() + " on the source may mend");
        }
        return true;
      }
    }
    return false;
  }

  private boolean passesOverHidden() {
    Rows choice = options.conventions().hiddenRows();
    if (choice == Rows.READ || !records.isHidden()) {
      return false;
    }
    if (choice == null) {
      throw file.file()
          .fault(
              records.line(),
              "the row is hidden, by hand or by a filter. Set `hidden_rows` on the source: `read`"
                  + " loads such rows, and `skip` passes over them.");
    }
    count("Hidden rows passed over");
    return true;
  }

  private boolean passesOverTotal() throws IOException {
    if (totals == null || !totals.is(records)) {
      return false;
    }
    if (options.conventions().totalRows() == Rows.SKIP) {
      count("Rows of totals passed over");
      return true;
    }
    if (records.malformed() == null && fits(records::value)) {
      throw file.file()
          .fault(
              records.line(),
              "the row is a total of the rows above it. Set `total_rows` on the source: `skip`"
                  + " passes over such rows, and `read` loads them.");
    }
    count("Bad rows that are totals, which `total_rows: skip` passes over");
    return false;
  }

  private void refuseSwallowedRows(List<List<String>> lines) {
    if (lines.isEmpty()) {
      return;
    }
    long bad = lines.stream().filter(cells -> cells.isEmpty() || !fits(cells::get)).count();
    if (bad * LINES_FOR_EACH_BAD_ONE <= lines.size()) {
      throw file.file()
          .fault(
              records.line(),
              "a value in quotes runs over %d lines that could be rows of their own. Set `quote` on the source: `none` reads quotes as text, and `'\"'` confirms them."
                  .formatted(lines.size()));
    }
  }

  /** Whether the values would convert, in one spelling or another. */
  private boolean fits(IntFunction<@Nullable String> valueOfField) {
    for (Reading reading : readings) {
      int field = file.field(reading.column());
      String text = field < 0 ? null : valueOfField.apply(field);
      if (text != null
          && !text.isBlank()
          && !options.nullText().contains(text)
          && !fits(text, reading)) {
        return false;
      }
    }
    return true;
  }

  private boolean fits(String text, Reading reading) {
    Kind kind = reading.type().kind();
    return reading.convert(text, false, (value, type) -> Values.convert(value, type, spelling))
            != null
        || (SpellingSurvey.isOpen(reading, options)
            && (kind.hasDate()
                ? DateEvidence.raisesDoubt(Values.trim(text))
                : NumberEvidence.raisesDoubt(Values.trim(text), true)));
  }

  private void count(String fate) {
    notes.count(file.file(), records.line(), fate);
  }

  @Override
  public void close() throws IOException {
    try (records) {
      if (totals != null) {
        totals.close();
      }
    }
  }
}
