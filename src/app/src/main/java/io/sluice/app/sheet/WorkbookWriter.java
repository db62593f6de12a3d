package io.sluice.app.sheet;

import io.sluice.core.database.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.zip.Deflater;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/**
 * An Excel workbook whose cells are formatted as text, so that what is typed in them stays text.
 */
final class WorkbookWriter implements SheetWriter {
  /** The rows of a worksheet, less the header. */
  static final int MOST_ROWS = 1_048_575;

  private static final String TEXT = "@";

  private final Workbook workbook;
  private final Worksheet sheet;
  private final int lastColumn;
  private final Batch<Set<Integer>> unwritten = new Batch<>(this::flush);
  private int row;

  WorkbookWriter(OutputStream out, List<String> headings) {
    workbook = new Workbook(out, "Sluice", "1.0");
    workbook.setCompressionLevel(Deflater.BEST_SPEED);
    sheet = workbook.newWorksheet("Error rows");
    lastColumn = headings.size() - 1;
    sheet.freezePane(1, 1);
    for (int column = 0; column <= lastColumn; column++) {
      String heading = headings.get(column);
      sheet.width(
          column, heading.equals(Headings.REASONS) ? 60 : Math.min(heading.length() + 8, 40));
      write(column, heading);
    }
    sheet.range(0, 0, 0, lastColumn).style().format(TEXT).bold().fillColor("E3E8EF").set();
  }

  @Override
  public void add(List<@Nullable String> values, Set<Integer> faulty) {
    row++;
    for (int column = 0; column <= lastColumn; column++) {
      write(column, values.get(column));
    }
    unwritten.add(faulty, Batch.characters(values));
  }

  /** Setting a style is slow, so it is set for many cells at a time. */
  private void style(List<Set<Integer>> faultyByRow) {
    int first = row - faultyByRow.size() + 1;
    sheet.range(first, 0, row, lastColumn).style().format(TEXT).set();
    int from = 0;
    for (int to = 0; to < faultyByRow.size(); to++) {
      if (to + 1 == faultyByRow.size() || !faultyByRow.get(to + 1).equals(faultyByRow.get(to))) {
        for (int column : faultyByRow.get(to)) {
          sheet
              .range(first + from, column, first + to, column)
              .style()
              .format(TEXT)
              .fillColor("FFD9D6")
              .set();
        }
        from = to + 1;
      }
    }
  }

  private void flush(List<Set<Integer>> faultyByRow) {
    style(faultyByRow);
    try {
      sheet.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void finish() throws IOException {
    unwritten.flush();
    workbook.finish();
  }

  // Inline, because shared strings would all stay in memory until the end.
  private void write(int column, @Nullable String value) {
    if (value != null) {
      sheet.inlineString(row, column, Cells.inWorkbook(Cells.typed(value)));
    }
  }
}
