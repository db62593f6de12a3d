package io.sluice.connectors.workbook;

import io.sluice.core.input.file.FileLimits;
import io.sluice.core.input.file.Header;
import io.sluice.core.input.values.InputNames;
import io.sluice.spi.source.FileOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The first rows of a sheet that are not blank, from its header on.
 *
 * @param matches how many of the expected names the header has
 */
record SheetTop(Book.Sheet sheet, List<Header.Row> rows, int matches) {
  private static final int SAMPLE_CHARACTERS = 1 << 20;

  static SheetTop read(OpenBook book, Book.Sheet sheet, FileOptions options, Set<String> expected)
      throws IOException {
    List<Header.Row> rows = new ArrayList<>();
    try (SheetRows stored = book.rows(sheet)) {
      long previous = options.skip();
      long characters = 0;
      while (rows.size() < Header.SAMPLE_ROWS && characters < SAMPLE_CHARACTERS && stored.next()) {
        List<String> cells = stored.texts(FileLimits.COLUMNS + 1);
        Header.Row row = new Header.Row(stored.number(), cells, stored.number() > previous + 1);
        if (row.line() > options.skip() && row.span() > 0) {
          rows.add(row);
          previous = row.line();
          characters += cells.stream().mapToLong(String::length).sum();
        }
      }
    }
    if (rows.isEmpty() || !options.header()) {
      return new SheetTop(sheet, rows, 0);
    }
    int header = Header.find(rows, expected);
    return new SheetTop(
        sheet, rows.subList(header, rows.size()), rows.get(header).matches(expected));
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  Header.Row header() {
    return rows.get(0);
  }

  List<Header.Row> belowHeader() {
    return rows.subList(1, rows.size());
  }

  /** The columns up to the last that holds something. */
  int width() {
    return rows.stream().mapToInt(Header.Row::span).max().orElse(0);
  }

  /** How many names its header has in common with another's. */
  int sharedWith(SheetTop other) {
    return (int) bareNames().stream().filter(other.bareNames()::contains).count();
  }

  private Set<String> bareNames() {
    return header().cells().stream()
        .filter(cell -> !cell.isBlank())
        .map(InputNames::bare)
        .collect(Collectors.toSet());
  }
}
