package io.sluice.connectors.workbook;

import io.sluice.connectors.workbook.SheetRows.Cell;
import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileRecords;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a sheet that are not blank. A row's line is its number in the spreadsheet. */
final class SheetRecords implements FileRecords {
  private final OpenBook book;
  private final SheetRows row;
  private final Area area;
  private final MergedRows merged;
  private @Nullable String fault;

  /**
   * Where the rows are.
   *
   * @param closed whether a value to the right of the columns is a fault, not a note in the margin
   */
  record Area(Book.Sheet sheet, long rowsAbove, int columns, boolean closed) {}

  SheetRecords(Book book, Area area, MergedRows merged) throws IOException {
    this.book = book.open();
    this.area = area;
    this.merged = merged;
    try {
      this.row = this.book.rows(area.sheet());
    } catch (IOException e) {
      this.book.close();
      throw e;
    }
  }

  @Override
  public boolean next() throws IOException {
    while (row.next()) {
      if (row.number() > area.rowsAbove() && holdsAnything()) {
        merged.complete(row);
        fault = fault();
        return true;
      }
    }
    return false;
  }

  private int width() {
    return area.closed() ? row.width() : Math.min(row.width(), area.columns());
  }

  private boolean holdsAnything() {
    for (int column = 0; column < width(); column++) {
      if (row.get(column).isFilled()) {
        return true;
      }
    }
    return false;
  }

  private @Nullable String fault() {
    for (int column = width() - 1; column >= 0; column--) {
      Cell cell = row.get(column);
      if (cell.lacksResult()) {
        return "the formula in %s%d has no saved result (open the workbook in a spreadsheet and save it)"
            .formatted(CellRange.letters(column), row.number());
      }
      if (column >= area.columns() && cell.isFilled()) {
        return "the row has " + (column + 1) + " cells instead of " + area.columns();
      }
      if (cell.text() != null && !StorableText.isStorable(cell.text())) {
        return StorableText.FAULT;
      }
    }
    return null;
  }

  @Override
  public @Nullable String value(int field) {
    return row.get(field).text();
  }

  @Override
  public boolean isTyped(int field) {
    return row.get(field).typed();
  }

  @Override
  public boolean isHidden() {
    return row.isHidden();
  }

  @Override
  public boolean sumsRowsAbove() {
    return row.sumsRowsAbove();
  }

  @Override
  public @Nullable String malformed() {
    return fault == null ? null : fault + ": " + String.join(",", row.texts(width()));
  }

  @Override
  public long line() {
    return row.number();
  }

  @Override
  public void close() throws IOException {
    try (book) {
      row.close();
    }
  }
}
