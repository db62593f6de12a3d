package io.sluice.connectors.workbook;

import io.sluice.connectors.delimited.DelimitedFormat;
import io.sluice.connectors.text.Unpacked;
import io.sluice.connectors.workbook.SheetRecords.Area;
import io.sluice.core.input.file.FileLimits;
import io.sluice.core.input.file.Header;
import io.sluice.core.input.file.Units;
import io.sluice.spi.source.Conventions.MergedCells;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.Guess;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The sheets of a workbook, streamed. Its bytes tell its kind, since names often lie. */
public final class WorkbookFormat implements FileFormat {
  /** How files begin that have the format of Excel 97, or a password. */
  private static final String COMPOUND_FILE = "\u00d0\u00cf\u0011\u00e0";

  private static final int BYTES_LOOKED_AT = 64;

  @Override
  public Set<String> extensions() {
    return Set.of(".xlsx", ".xlsm", ".xls", ".ods");
  }

  @Override
  public Set<String> options() {
    return Set.of("header", "skip", "sheet", "hidden_rows", "merged_cells", "total_rows");
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    return describeParts(file, options, expectedNames).values().iterator().next();
  }

  @Override
  public Map<SourceFile, FileTable> describeParts(
      SourceFile file, FileOptions options, Set<String> expectedNames) throws IOException {
    if (isDelimitedText(file)) {
      return Map.of(file, new DelimitedFormat().describe(file, options, expectedNames));
    }
    Map<SourceFile, FileTable> tables = new LinkedHashMap<>();
    try (OpenBook book = book(file).open()) {
      SheetChoice choice = new SheetChoice(book, options, expectedNames);
      for (SheetTop top : choice.choose()) {
        SourceFile part = SheetChoice.isPattern(options) ? file.part(top.sheet().name()) : file;
        tables.put(
            part, table(book, part, top, options, tables.isEmpty() ? choice.guesses() : List.of()));
      }
    }
    return tables;
  }

  /** Many programs export text under the name .xls, so that Excel opens it. */
  private static boolean isDelimitedText(SourceFile file) throws IOException {
    String start = Unpacked.start(file, BYTES_LOOKED_AT);
    if (!file.path().toLowerCase(Locale.ROOT).endsWith(".xls")
        || start.startsWith(COMPOUND_FILE)
        || start.startsWith("PK")) {
      return false;
    }
    if (start.replaceAll("[^!-~]", "").matches("(<|MIME-Version).*")) {
      throw file.fault(
          "this is a web page or XML, called .xls. Open it in a spreadsheet, and save it as .xlsx.");
    }
    return true;
  }

  private static Book book(SourceFile file) throws IOException {
    if (Unpacked.start(file, BYTES_LOOKED_AT).startsWith(COMPOUND_FILE)) {
      return XlsBook.read(file);
    }
    try (Parts parts = new Parts(file)) {
      return parts.has(OdsBook.CONTENT) ? OdsBook.read(file) : XlsxBook.read(file);
    }
  }

  private static FileTable table(
      OpenBook open, SourceFile file, SheetTop top, FileOptions options, List<Guess> ofSheets)
      throws IOException {
    List<Guess> guesses = new ArrayList<>(ofSheets);
    List<String> names = Header.namesWithout(options.names(), top.width());
    long rowsAbove = options.skip();
    if (options.header()) {
      Header.Row header = top.header();
      if (header.span() > FileLimits.COLUMNS) {
        throw FileLimits.tooManyColumns(file);
      }
      names = Header.names(header.cells().subList(0, header.span()), top.belowHeader());
      rowsAbove = header.line();
      guesses.add(Guess.ofHeader(rowsAbove));
      if (Units.lead(top.belowHeader())) {
        rowsAbove = top.belowHeader().get(0).line();
        guesses.add(Guess.ofUnits(rowsAbove));
      }
    }
    MergedCells choice = options.conventions().mergedCells();
    List<CellRange> merged =
        choice == MergedCells.FIRST
            ? List.of()
            : MergedRows.find(open, top.sheet(), rowsAbove, names);
    Area area = new Area(top.sheet(), rowsAbove, names.size(), !options.header());
    Book book = open.book();
    return FileTable.ofGrid(
        names,
        Habit.ANY_LANGUAGE,
        guesses,
        () ->
            new SheetRecords(book, area, new MergedRows(file, merged, choice == MergedCells.FILL)));
  }
}
