package io.sluice.connectors.workbook;

import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.List;

/** A workbook that has passed its checks. It holds nothing open. */
interface Book {
  /**
   * A worksheet.
   *
   * @param part where its book finds it
   */
  record Sheet(String name, boolean visible, String part, boolean hasMergedCells) {}

  SourceFile file();

  List<Sheet> sheets();

  OpenBook open() throws IOException;
}
