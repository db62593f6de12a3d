package io.sluice.connectors.workbook;

import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** An OpenDocument spreadsheet. All its sheets are in one part, and go by their number there. */
record OdsBook(SourceFile file, List<Sheet> sheets) implements Book {
  static final String CONTENT = "content.xml";

  static OdsBook read(SourceFile file) throws IOException {
    List<Sheet> sheets = new ArrayList<>();
    Set<String> hidingStyles = new HashSet<>();
    Archive.check(file);
    try (Parts parts = new Parts(file)) {
      refusePassword(file, parts);
      try (XmlPart xml = parts.open(CONTENT)) {
        String style = "";
        while (xml.next()) {
          if (xml.is("style")) {
            style = xml.attribute("name", "");
          } else if (xml.is("table-properties") && "false".equals(xml.attribute("display"))) {
            hidingStyles.add(style);
          } else if (xml.is("table")) {
            String name = xml.attribute("name", "");
            boolean visible = !hidingStyles.contains(xml.attribute("style-name"));
            sheets.add(new Sheet(name, visible, String.valueOf(sheets.size()), hasSpans(xml)));
          }
        }
      }
    }
    return new OdsBook(file, List.copyOf(sheets));
  }

  private static void refusePassword(SourceFile file, Parts parts) throws IOException {
    String manifest = "META-INF/manifest.xml";
    if (parts.has(manifest)) {
      try (XmlPart xml = parts.open(manifest)) {
        if (xml.next("encryption-data")) {
          throw file.fault("the workbook has a password. Save it without.");
        }
      }
    }
  }

  /** Reads the table to its end. */
  private static boolean hasSpans(XmlPart xml) throws IOException {
    boolean spans = false;
    for (int open = 1; open > 0; ) {
      boolean entered = xml.nextChild(null);
      open += entered ? 1 : -1;
      spans |= entered && xml.number("number-rows-spanned", 1) > 1;
    }
    return spans;
  }

  @Override
  public OpenBook open() throws IOException {
    return new Open(this, new Parts(file));
  }

  private record Open(OdsBook book, Parts parts) implements OpenBook {
    @Override
    public SheetRows rows(Sheet sheet) throws IOException {
      return new OdsRows(book.file(), parts.open(CONTENT), sheet, range -> {});
    }

    @Override
    public void mergedCells(Sheet sheet, Consumer<CellRange> taker) throws IOException {
      try (SheetRows rows = new OdsRows(book.file(), parts.open(CONTENT), sheet, taker)) {
        while (rows.next()) {
          // Each cell says for itself how far it reaches.
        }
      }
    }

    @Override
    public void close() throws IOException {
      parts.close();
    }
  }
}
