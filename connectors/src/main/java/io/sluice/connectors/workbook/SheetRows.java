package io.sluice.connectors.workbook;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a sheet as they are stored. */
abstract class SheetRows implements Closeable {
  private final List<Cell> cells = new ArrayList<>();
  private long number;
  private boolean hidden;
  private boolean sumsRowsAbove;

  /**
   * A cell.
   *
   * @param text null for the empty text too: a spreadsheet shows no difference
   * @param typed whether it is stored as a number or date
   * @param lacksResult whether it is a formula that no spreadsheet has worked out
   */
  record Cell(@Nullable String text, boolean typed, boolean lacksResult) {
    static final Cell EMPTY = new Cell(null, false, false);

    boolean isFilled() {
      return lacksResult || (text != null && !text.isBlank());
    }
  }

  abstract boolean next() throws IOException;

  /** Begins a row without cells. */
  void start(long rowNumber, boolean isHidden) {
    number = rowNumber;
    hidden = isHidden;
    sumsRowsAbove = false;
    cells.clear();
  }

  /** Takes what a formula in the row has turned out to be. */
  void noteSum(boolean ofItsColumn) {
    sumsRowsAbove |= ofItsColumn;
  }

  /** The row's number in the spreadsheet. */
  long number() {
    return number;
  }

  boolean isHidden() {
    return hidden;
  }

  boolean sumsRowsAbove() {
    return sumsRowsAbove;
  }

  int width() {
    return cells.size();
  }

  Cell get(int column) {
    return column < cells.size() ? cells.get(column) : Cell.EMPTY;
  }

  void set(int column, Cell cell) {
    while (cells.size() <= column) {
      cells.add(Cell.EMPTY);
    }
    cells.set(column, cell);
  }

  /** The row's first cells, with the empty string for an empty one. */
  List<String> texts(int most) {
    return cells.stream().limit(most).map(cell -> cell.text() == null ? "" : cell.text()).toList();
  }
}
