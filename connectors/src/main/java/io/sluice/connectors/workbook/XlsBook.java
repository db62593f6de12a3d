package io.sluice.connectors.workbook;

import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.ExtendedFormatRecord;
import org.apache.poi.hssf.record.FormatRecord;
import org.apache.poi.hssf.record.MergeCellsRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.ss.util.CellRangeAddress;

/** A workbook of Excel 97. Its sheets go by their offsets. */
record XlsBook(SourceFile file, List<Sheet> sheets, CellTexts texts) implements Book {
  static XlsBook read(SourceFile file) throws IOException {
    List<Sheet> sheets = new ArrayList<>();
    Map<Integer, NumberFormat> formats = new HashMap<>();
    List<Integer> styles = new ArrayList<>();
    boolean from1904 = false;
    try (XlsStream stream = new XlsStream(file, 0)) {
      for (Record record; (record = stream.next()) != null; ) {
        if (record instanceof BoundSheetRecord sheet) {
          boolean visible = !sheet.isHidden() && !sheet.isVeryHidden();
          String offset = String.valueOf(sheet.getPositionOfBof());
          sheets.add(new Sheet(sheet.getSheetname(), visible, offset, true));
        } else if (record instanceof FormatRecord format) {
          formats.put(format.getIndexCode(), NumberFormat.of(format.getFormatString()));
        } else if (record instanceof ExtendedFormatRecord style) {
          styles.add((int) style.getFormatIndex());
        } else if (record instanceof DateWindow1904Record window) {
          from1904 = window.getWindowing() != 0;
        }
      }
    }
    List<NumberFormat> ofStyles =
        styles.stream().map(id -> formats.computeIfAbsent(id, NumberFormat::builtIn)).toList();
    return new XlsBook(file, List.copyOf(sheets), new CellTexts(ofStyles, from1904));
  }

  @Override
  public OpenBook open() throws IOException {
    try (XlsStream stream = new XlsStream(file, 0)) {
      for (Record record; (record = stream.next()) != null; ) {
        if (record instanceof SSTRecord strings) {
          return new Open(this, strings);
        }
      }
    }
    return new Open(this, new SSTRecord());
  }

  private XlsStream stream(Sheet sheet) throws IOException {
    return new XlsStream(file, Integer.parseInt(sheet.part()));
  }

  private record Open(XlsBook book, SSTRecord strings) implements OpenBook {
    @Override
    public SheetRows rows(Sheet sheet) throws IOException {
      return new XlsRows(book.stream(sheet), strings, book.texts());
    }

    @Override
    public void mergedCells(Sheet sheet, Consumer<CellRange> taker) throws IOException {
      try (XlsStream stream = book.stream(sheet)) {
        for (Record record; (record = stream.next()) != null; ) {
          for (int i = 0; record instanceof MergeCellsRecord all && i < all.getNumAreas(); i++) {
            CellRangeAddress area = all.getAreaAt(i);
            taker.accept(
                new CellRange(
                    area.getFirstRow() + 1,
                    area.getLastRow() + 1,
                    area.getFirstColumn(),
                    area.getLastColumn()));
          }
        }
      }
    }

    @Override
    public void close() {}
  }
}
