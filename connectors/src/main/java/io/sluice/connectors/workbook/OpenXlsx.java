package io.sluice.connectors.workbook;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A workbook that is being read. Its shared texts are read only as far as cells ask for them. */
final class OpenXlsx implements OpenBook {
  private final XlsxBook book;
  private final Parts parts;
  private final List<String> strings = new ArrayList<>();
  private @Nullable XmlPart moreStrings;

  OpenXlsx(XlsxBook book) throws IOException {
    this.book = book;
    this.parts = new Parts(book.file());
  }

  @Override
  public XlsxBook book() {
    return book;
  }

  @Override
  public SheetRows rows(Book.Sheet sheet) throws IOException {
    return new XlsxRows(this, sheet);
  }

  /** They are listed after the rows, so it is a pass. */
  @Override
  public void mergedCells(Book.Sheet sheet, Consumer<CellRange> taker) throws IOException {
    try (XmlPart xml = open(sheet)) {
      while (xml.next("mergeCell")) {
        taker.accept(CellRange.of(xml.attribute("ref", "")));
      }
    }
  }

  XmlPart open(Book.Sheet sheet) throws IOException {
    return parts.open(sheet.part());
  }

  String sharedString(int index) throws IOException {
    if (moreStrings == null) {
      moreStrings = parts.open(book.strings());
    }
    while (strings.size() <= index && moreStrings.next("si")) {
      strings.add(moreStrings.richText());
    }
    if (index < 0 || index >= strings.size()) {
      throw new IOException("a cell refers to a text that it lacks");
    }
    return strings.get(index);
  }

  @Override
  public void close() throws IOException {
    try (parts) {
      if (moreStrings != null) {
        moreStrings.close();
      }
    }
  }
}
