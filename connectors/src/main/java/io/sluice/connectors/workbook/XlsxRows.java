package io.sluice.connectors.workbook;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a sheet of an .xlsx workbook. */
final class XlsxRows extends SheetRows {
  private static final Pattern SUM_OF_A_COLUMN =
      Pattern.compile("(?:SUM\\(|SUBTOTAL\\(\\d+,)\\$?([A-Z]+)\\$?\\d+:\\$?\\1\\$?(\\d{1,7})\\)");

  /** What Excel puts into the total row of a table. */
  private static final Pattern TOTAL_OF_A_TABLE =
      Pattern.compile("SUBTOTAL\\(1\\d\\d,[^\\[\\]]*\\[[^\\[\\]]+]\\)");

  private final OpenXlsx book;
  private final XmlPart xml;

  /** By column, the last row of an array formula that fills several cells. */
  private final Map<Integer, Integer> arrayEnds = new HashMap<>();

  private boolean started;

  XlsxRows(OpenXlsx book, Book.Sheet sheet) throws IOException {
    this.book = book;
    this.xml = book.open(sheet);
  }

  @Override
  boolean next() throws IOException {
    if (!started) {
      started = true;
      xml.next("sheetData");
    }
    do {
      if (!xml.nextWithin("sheetData")) {
        return false;
      }
    } while (!xml.is("row"));
    start(
        Math.max(number() + 1, xml.number("r", 0)),
        xml.flag("hidden") || "0".equals(xml.attribute("ht")));
    int column = -1;
    while (xml.nextWithin("row")) {
      if (xml.is("c")) {
        String address = xml.attribute("r");
        column = address == null ? column + 1 : CellRange.column(address);
        set(column, readCell(column));
      }
    }
    return true;
  }

  private Cell readCell(int column) throws IOException {
    String type = xml.attribute("t", "n");
    int style = xml.number("s", 0);
    boolean computed = !arrayEnds.isEmpty() && number() <= arrayEnds.getOrDefault(column, 0);
    String stored = null;
    while (xml.nextWithin("c")) {
      if (xml.is("v")) {
        stored = xml.text();
      } else if (xml.is("is")) {
        stored = xml.richText();
      } else if (xml.is("f")) {
        computed = true;
        readFormula(column);
      }
    }
    // Libraries that write workbooks leave a formula's result out, or put 0 in its place.
    boolean uncalculated = book.book().uncalculated();
    if (stored == null || stored.isEmpty()) {
      return new Cell(
          null, false, computed && (stored == null || uncalculated || type.equals("n")));
    }
    boolean lacksResult = computed && uncalculated && stored.equals("0");
    CellTexts texts = book.book().texts();
    String typed =
        switch (type) {
          case "n" -> texts.ofNumber(stored, style);
          case "d" -> texts.ofIsoDate(stored, style);
          default -> null;
        };
    return new Cell(typed == null ? text(type, stored) : typed, typed != null, lacksResult);
  }

  private @Nullable String text(String type, String stored) throws IOException {
    if (type.equals("b") && (stored.equals("0") || stored.equals("1"))) {
      return String.valueOf(stored.equals("1"));
    }
    String text = type.equals("s") ? book.sharedString(XmlPart.whole(stored)) : stored;
    return text.isEmpty() ? null : CellTexts.unescaped(text);
  }

  private void readFormula(int column) throws IOException {
    String reference = "array".equals(xml.attribute("t")) ? xml.attribute("ref") : null;
    if (reference != null && reference.contains(":")) {
      CellRange range = CellRange.of(reference);
      for (int filled = range.firstColumn(); filled <= range.lastColumn(); filled++) {
        arrayEnds.put(filled, range.lastRow());
      }
    }
    String formula = xml.text();
    if (formula.startsWith("SU")) {
      Matcher sum = SUM_OF_A_COLUMN.matcher(formula);
      noteSum(
          sum.matches()
              ? sum.group(1).equals(CellRange.letters(column))
                  && Long.parseLong(sum.group(2)) < number()
              : TOTAL_OF_A_TABLE.matcher(formula).matches());
    }
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }
}
