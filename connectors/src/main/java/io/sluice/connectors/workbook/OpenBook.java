package io.sluice.connectors.workbook;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;

/** A workbook that is being read. */
interface OpenBook extends Closeable {
  Book book();

  SheetRows rows(Book.Sheet sheet) throws IOException;

  void mergedCells(Book.Sheet sheet, Consumer<CellRange> taker) throws IOException;
}
