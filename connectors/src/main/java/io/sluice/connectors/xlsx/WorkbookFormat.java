package io.sluice.connectors.xlsx;

import io.sluice.connectors.xlsx.SheetRecords.Area;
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
import java.util.Map;
import java.util.Set;

/** The sheets of an Excel workbook, streamed. */
public final class WorkbookFormat implements FileFormat {

  @Override
  public Set<String> extensions() {
    return Set.of(".xlsx", ".xlsm");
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
    Map<SourceFile, FileTable> tables = new LinkedHashMap<>();
    try (OpenBook book = new OpenBook(Book.read(file))) {
      SheetChoice choice = new SheetChoice(book, options, expectedNames);
      for (SheetTop top : choice.choose()) {
        SourceFile part = SheetChoice.isPattern(options) ? file.part(top.sheet().name()) : file;
        tables.put(
            part, table(book, part, top, options, tables.isEmpty() ? choice.guesses() : List.of()));
      }
    }
    return tables;
  }

  private static FileTable table(
      OpenBook open, SourceFile file, SheetTop top, FileOptions options, List<Guess> ofSheets)
      throws IOException {
    List<Guess> guesses = new ArrayList<>(ofSheets);
    List<String> names = options.names();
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
