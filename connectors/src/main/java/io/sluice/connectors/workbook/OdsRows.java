package io.sluice.connectors.workbook;

import io.sluice.core.input.file.FileLimits;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of an OpenDocument sheet, which stores equal rows and cells once, with their count. */
final class OdsRows extends SheetRows {
  private static final int MOST_ROWS = 1 << 24;
  private static final Set<String> AROUND_ROWS =
      Set.of("table-header-rows", "table-rows", "table-row-group");
  private static final Pattern SUM_OF_A_COLUMN =
      Pattern.compile(
          "\\w*:?=(?:SUM\\(|SUBTOTAL\\(\\d+;)\\[\\.\\$?([A-Z]+)\\$?\\d+:\\.\\$?\\1\\$?(\\d{1,8})]\\)");

  /** The styles of numbers, of durations and of dates. */
  private static final CellTexts TEXTS =
      new CellTexts(
          List.of(NumberFormat.GENERAL, NumberFormat.builtIn(46), NumberFormat.builtIn(14)), false);

  private final SourceFile file;
  private final XmlPart xml;
  private final Consumer<CellRange> merged;
  private int tablesAbove;
  private int openElements;
  private long lastRow;
  private long characters;
  private List<Cell> repeated = List.of();

  /** Takes over the part, and closes it. */
  OdsRows(SourceFile file, XmlPart xml, Book.Sheet sheet, Consumer<CellRange> merged) {
    this.file = file;
    this.xml = xml;
    this.merged = merged;
    this.tablesAbove = Integer.parseInt(sheet.part());
  }

  @Override
  boolean next() throws IOException {
    if (!repeated.isEmpty() && number() < lastRow) {
      start(number() + 1, isHidden());
      IntStream.range(0, repeated.size()).forEach(column -> set(column, repeated.get(column)));
      return true;
    }
    for (; tablesAbove >= 0 && xml.next("table"); tablesAbove--) {
      if (tablesAbove > 0) {
        xml.skip();
      } else {
        openElements = 1;
      }
    }
    while (openElements > 0) {
      if (!xml.nextChild(null)) {
        openElements--;
      } else if (xml.is("table-row")) {
        readRow();
        return true;
      } else if (AROUND_ROWS.stream().anyMatch(xml::is)) {
        openElements++;
      } else {
        xml.skip();
      }
    }
    return false;
  }

  private void readRow() throws IOException {
    start(lastRow + 1, !xml.attribute("visibility", "visible").equals("visible"));
    lastRow += Math.max(1, xml.number("number-rows-repeated", 1));
    characters = 0;
    for (long column = 0; xml.nextChild(null); ) {
      long end = column + Math.max(1, xml.number("number-columns-repeated", 1));
      Cell cell = readCell((int) Math.min(column, CellRange.MOST_COLUMNS));
      if (cell.text() != null || cell.lacksResult()) {
        if (end > CellRange.MOST_COLUMNS || lastRow > MOST_ROWS) {
          throw new IOException("it has a cell beyond the last row or column");
        }
        count((end - column - 1) * (cell.text() == null ? 0 : cell.text().length()));
        IntStream.range((int) column, (int) end).forEach(filled -> set(filled, cell));
      }
      column = end;
    }
    repeated = IntStream.range(0, lastRow > number() ? width() : 0).mapToObj(this::get).toList();
  }

  private Cell readCell(int column) throws IOException {
    // What a merged cell covers is not shown.
    if (!xml.is("table-cell")) {
      xml.skip();
      return Cell.EMPTY;
    }
    int rows = xml.number("number-rows-spanned", 1);
    if (rows > 1) {
      merged.accept(new CellRange((int) number(), (int) number() + rows - 1, column, column));
    }
    String formula = xml.attribute("formula");
    if (formula != null) {
      Matcher sum = SUM_OF_A_COLUMN.matcher(formula);
      noteSum(
          sum.matches()
              && sum.group(1).equals(CellRange.letters(column))
              && Long.parseLong(sum.group(2)) < number());
    }
    String type = xml.attribute("value-type", "");
    String typed = typed(type);
    String stored = xml.attribute(type.equals("boolean") ? "boolean-value" : "string-value", "");
    String shown = shown();
    if (typed != null) {
      boolean code =
          shown != null && shown.startsWith("0") && shown.replaceFirst("^0+", "").equals(typed);
      boolean error = formula != null && shown != null && shown.matches("#[A-Z].*|Err:\\d+");
      return new Cell(code || error ? shown : typed, !error, false);
    }
    String text = stored.isEmpty() ? shown : stored;
    return new Cell(
        text == null || text.isEmpty() ? null : text,
        false,
        formula != null && text == null && type.isEmpty());
  }

  private @Nullable String typed(String type) {
    return switch (type) {
      case "float", "percentage", "currency" -> TEXTS.ofNumber(xml.attribute("value", ""), 0);
      case "date" -> TEXTS.ofIsoDate(xml.attribute("date-value", ""), 2);
      case "time" -> time(xml.attribute("time-value", ""));
      default -> null;
    };
  }

  private static @Nullable String time(String stored) {
    try {
      double days = (double) Duration.parse(stored).toMillis() / Duration.ofDays(1).toMillis();
      return days < 0 ? null : TEXTS.ofNumber(String.valueOf(days), 1);
    } catch (DateTimeParseException | ArithmeticException e) {
      return null;
    }
  }

  /** The cell's paragraphs, without comments and drawings; null if it has none. */
  private @Nullable String shown() throws IOException {
    StringBuilder text = null;
    while (xml.nextChild(null)) {
      if (xml.is("p")) {
        text = text == null ? new StringBuilder() : text.append('\n');
        readParagraph(text);
      } else {
        xml.skip();
      }
    }
    return text == null ? null : text.toString();
  }

  private void readParagraph(StringBuilder text) throws IOException {
    for (int open = 1; open > 0; ) {
      int before = text.length();
      boolean entered = xml.nextChild(text);
      open += entered ? 1 : -1;
      int spaces = entered && xml.is("s") ? Math.max(0, xml.number("c", 1)) : 0;
      count((long) spaces + text.length() - before);
      text.append(" ".repeat(spaces));
      if (entered && (xml.is("tab") || xml.is("line-break"))) {
        text.append(xml.is("tab") ? '\t' : '\n');
      }
    }
  }

  private void count(long more) {
    characters += more;
    if (characters > FileLimits.ROW_CHARACTERS) {
      throw Archive.tooLarge(
          file, "a row is longer than the limit of %,d characters", FileLimits.ROW_CHARACTERS);
    }
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }
}
