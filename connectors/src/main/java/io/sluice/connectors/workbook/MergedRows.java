package io.sluice.connectors.workbook;

import io.sluice.connectors.workbook.SheetRows.Cell;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The cells of a table that are merged over several rows. A workbook stores the value in the first
 * of them alone. It may be a region, which holds for each row, or an amount, which holds once.
 */
final class MergedRows {
  private static final int MOST = 500_000;

  private final SourceFile file;
  private final List<CellRange> ranges;
  private final boolean fills;
  private final List<Value> current = new ArrayList<>();
  private int nextRange;

  private record Value(CellRange range, Cell cell) {}

  /**
   * Starts a pass.
   *
   * @param fills whether each row gets the value; otherwise a row that lacks it is a fault
   */
  MergedRows(SourceFile file, List<CellRange> ranges, boolean fills) {
    this.file = file;
    this.ranges = ranges;
    this.fills = fills;
  }

  /** Finds those below the header, from the top. */
  static List<CellRange> find(OpenBook book, Book.Sheet sheet, long rowsAbove, List<String> names)
      throws IOException {
    List<CellRange> ranges = new ArrayList<>();
    if (sheet.hasMergedCells()) {
      book.mergedCells(
          sheet,
          range -> {
            int column = range.firstColumn();
            boolean inTable =
                range.firstRow() > rowsAbove
                    && column < names.size()
                    && !names.get(column).isEmpty();
            if (inTable && range.lastRow() > range.firstRow()) {
              ranges.add(range);
            }
            if (ranges.size() > MOST) {
              throw Archive.tooLarge(
                  book.book().file(), "it has more than the limit of %,d merged cells", MOST);
            }
          });
    }
    ranges.sort(Comparator.comparingInt(CellRange::firstRow));
    return ranges;
  }

  /** Takes each row in turn that holds something. */
  void complete(SheetRows row) {
    current.removeIf(value -> value.range().lastRow() < row.number());
    for (Value value : current) {
      int column = value.range().firstColumn();
      if (row.get(column).isFilled()) {
        continue;
      }
      if (!fills) {
        throw file.fault(
            row.number(),
            "the cell %s%d is merged over several rows. Set `merged_cells` on the source: `fill` gives its value to each of them, and `first` to the first alone."
                .formatted(CellRange.letters(column), value.range().firstRow()));
      }
      row.set(column, value.cell());
    }
    while (nextRange < ranges.size() && ranges.get(nextRange).firstRow() <= row.number()) {
      CellRange range = ranges.get(nextRange++);
      if (range.firstRow() == row.number() && row.get(range.firstColumn()).isFilled()) {
        current.add(new Value(range, row.get(range.firstColumn())));
      }
    }
  }
}
