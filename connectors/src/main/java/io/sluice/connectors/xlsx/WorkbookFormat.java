package io.sluice.connectors.xlsx;

import io.sluice.connectors.xlsx.SheetRecords.Area;
import io.sluice.core.mapping.Source;
import io.sluice.core.source.FileFormat;
import io.sluice.core.source.FileLimits;
import io.sluice.core.source.FileTable;
import io.sluice.core.source.FileTable.Habit;
import io.sluice.core.source.Header;
import io.sluice.core.source.Names;
import io.sluice.core.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** One sheet of an Excel workbook, streamed. */
public final class WorkbookFormat implements FileFormat {
  private static final int SAMPLE_CHARACTERS = 1 << 20;

  @Override
  public Set<String> extensions() {
    return Set.of(".xlsx", ".xlsm");
  }

  @Override
  public Set<String> options() {
    return Set.of("header", "skip", "sheet");
  }

  @Override
  public FileTable describe(SourceFile file, Source.File options, Set<String> expectedNames)
      throws IOException {
    Book book = new Book(file, Archive.check(file));
    List<Sheet> sheets = book.sheets();
    Sheet sheet = chosen(file, sheets, options);
    if (!options.header()) {
      int columns = options.names().size();
      return book.table(options.names(), new Area(sheet.getIndex(), options.skip(), columns, true));
    }
    List<Header.Row> rows = book.top(sheet, options.skip());
    if (options.sheet() == null && !hasAny(rows, expectedNames)) {
      refuseIfTableIsElsewhere(book, sheet, sheets, expectedNames);
    }
    if (rows.isEmpty()) {
      throw file.fault(
          "the sheet '%s' is empty. Set `sheet` to one of: %s."
              .formatted(sheet.getName(), listed(sheets)));
    }
    int position = Header.find(rows, expectedNames);
    Header.Row header = rows.get(position);
    if (header.span() > FileLimits.COLUMNS) {
      throw FileLimits.tooManyColumns(file);
    }
    List<String> names =
        Header.names(
            header.cells().subList(0, header.span()), rows.subList(position + 1, rows.size()));
    return book.table(names, new Area(sheet.getIndex(), header.line(), names.size(), false));
  }

  private static Sheet chosen(SourceFile file, List<Sheet> sheets, Source.File options) {
    String name = options.sheet();
    if (name == null) {
      return sheets.stream()
          .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
          .findFirst()
          .orElseThrow(() -> file.fault("the workbook shows no sheet. Name one with `sheet`."));
    }
    return Names.findAsSpelled(sheets, Sheet::getName, name)
        .orElseThrow(
            () ->
                file.fault(
                    "there is no sheet '%s'. Set `sheet` to one of: %s."
                        .formatted(name, listed(sheets))));
  }

  /** A cover sheet must not be loaded in place of the data. */
  private static void refuseIfTableIsElsewhere(
      Book book, Sheet first, List<Sheet> sheets, Set<String> expectedNames) throws IOException {
    for (Sheet other : sheets) {
      if (!expectedNames.isEmpty() && hasAny(book.top(other, 0), expectedNames)) {
        throw book.file()
            .fault(
                "the first sheet, '%s', has none of the mapping's columns, but '%s' has. Set `sheet`."
                    .formatted(first.getName(), other.getName()));
      }
    }
  }

  private static boolean hasAny(List<Header.Row> rows, Set<String> names) {
    return !rows.isEmpty() && rows.get(Header.find(rows, names)).matches(names) > 0;
  }

  private static String listed(List<Sheet> sheets) {
    return sheets.stream().map(Sheet::getName).collect(Collectors.joining(", "));
  }

  /** The reader reports what is wrong in a workbook with unchecked exceptions of many kinds. */
  static IOException damaged(RuntimeException e) {
    return new IOException(e.getCause() == null ? e.getMessage() : e.getCause().getMessage(), e);
  }

  /** A workbook that has passed its checks. */
  private record Book(SourceFile file, Archive archive) {
    ReadableWorkbook open() throws IOException {
      try {
        return new ReadableWorkbook(
            file.location().toFile(), new ReadingOptions(archive.hasStyles(), true));
      } catch (RuntimeException e) {
        throw damaged(e);
      }
    }

    List<Sheet> sheets() throws IOException {
      try (ReadableWorkbook workbook = open()) {
        return workbook.getSheets().toList();
      }
    }

    List<Header.Row> top(Sheet sheet, int skip) throws IOException {
      List<Header.Row> rows = new ArrayList<>();
      Area whole = new Area(sheet.getIndex(), skip, FileLimits.COLUMNS + 1, false);
      try (SheetRecords records = new SheetRecords(open(), archive, whole)) {
        long previous = skip;
        long characters = 0;
        while (rows.size() < Header.SAMPLE_ROWS
            && characters < SAMPLE_CHARACTERS
            && records.next()) {
          List<String> cells = records.cells();
          rows.add(new Header.Row(records.line(), cells, records.line() > previous + 1));
          previous = records.line();
          characters += cells.stream().mapToLong(String::length).sum();
        }
      }
      return rows;
    }

    FileTable table(List<String> names, Area area) {
      return new FileTable(
          names, Habit.ANY_LANGUAGE, () -> new SheetRecords(open(), archive, area));
    }
  }
}
