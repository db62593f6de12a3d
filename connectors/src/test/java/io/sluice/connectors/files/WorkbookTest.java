package io.sluice.connectors.files;

import static io.sluice.connectors.files.Load.DATE;
import static io.sluice.connectors.files.Load.INTEGER;
import static io.sluice.connectors.files.Load.NUMBER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.dhatim.fastexcel.VisibilityState;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

class WorkbookTest extends FileTestBase {

  private static byte[] workbook(Consumer<Workbook> content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook workbook = new Workbook(bytes, "test", "1.0")) {
      content.accept(workbook);
    }
    return bytes.toByteArray();
  }

  private Load sheet(Consumer<Worksheet> content) throws IOException {
    return write("a.xlsx", workbook(book -> content.accept(book.newWorksheet("Sales"))));
  }

  private static void row(Worksheet sheet, int row, Object... cells) {
    for (int column = 0; column < cells.length; column++) {
      if (cells[column] instanceof Number number) {
        sheet.value(row, column, number);
      } else if (cells[column] instanceof String text) {
        sheet.value(row, column, text);
      }
    }
  }

  private static byte[] small() throws IOException {
    return workbook(
        book -> {
          Worksheet sheet = book.newWorksheet("Sales");
          row(sheet, 0, "id", "v");
          row(sheet, 1, 1, "x");
        });
  }

  /** A small workbook with one of its parts edited. */
  private Load edited(String part, UnaryOperator<String> edit) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var in = new ZipArchiveInputStream(new ByteArrayInputStream(small()));
        var out = new ZipOutputStream(bytes)) {
      for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
        String xml = new String(in.readAllBytes(), UTF_8);
        out.putNextEntry(new ZipEntry(entry.getName()));
        out.write((entry.getName().endsWith(part) ? edit.apply(xml) : xml).getBytes(UTF_8));
      }
    }
    return write("a.xlsx", bytes.toByteArray());
  }

  @Test
  void cellsComeAsCanonicalTextWhateverTheirFormat() throws IOException {
    Load load =
        sheet(
            sheet -> {
              row(sheet, 0, "a", "b", "c", "d", "e", "f", "g", "h", "i");
              sheet.value(1, 0, LocalDate.of(2024, 4, 3));
              sheet.style(1, 0).format("[$-407]d\\. mmmm yy;@").set();
              sheet.value(1, 1, LocalDateTime.of(2024, 4, 3, 8, 30, 1));
              sheet.style(1, 1).format("m/d/yy h:mm AM/PM").set();
              sheet.value(1, 2, 0.354166666666667);
              sheet.style(1, 2).format("hh:mm").set();
              sheet.value(1, 3, 1234.5);
              sheet.style(1, 3).format("#,##0 \"days\";[Red]-#,##0").set();
              sheet.value(1, 4, new BigDecimal("1.1000000000000001"));
              sheet.value(1, 5, 0.1 + 0.2);
              sheet.value(1, 6, 1.2e16);
              sheet.value(1, 7, true);
              sheet.value(1, 8, "00420_x000D_");
            });
    assertThat(load.rows())
        .containsExactly(
            "2024-04-03|2024-04-03 08:30:01|08:30:00|1234.5|1.1|0.3|12000000000000000|true|00420\r");
  }

  @Test
  void titlesBlankRowsAndNotesInTheMarginArePassedOver() throws IOException {
    Load load =
        sheet(
            sheet -> {
              row(sheet, 0, "Sales, March");
              row(sheet, 2, null, "ID", " Sold On");
              row(sheet, 3, null, 1, "31.03.2024", null, "check this");
              row(sheet, 5, null, 2);
              row(sheet, 6, null, null, null, null, "a note");
            });
    assertThat(load.as("id", INTEGER).as("sold_on", DATE).withLines().rows())
        .containsExactly("4: 1|2024-03-31", "6: 2|~");
  }

  @Test
  void aTypedNumberIsNotRespeltAmongTextWithDecimalCommas() throws IOException {
    Load load =
        sheet(
            sheet -> {
              row(sheet, 0, "n");
              row(sheet, 1, 1.234);
              row(sheet, 2, "1.234");
              row(sheet, 3, "7,25");
            });
    assertThat(load.as("n", NUMBER).rows()).containsExactly("1.234", "1234", "7.25");
  }

  @Test
  void aCoverSheetIsNotLoaded() throws IOException {
    byte[] bytes =
        workbook(
            book -> {
              row(book.newWorksheet("Cover"), 0, "Read me");
              Worksheet data = book.newWorksheet("Data");
              row(data, 0, "id");
              row(data, 1, 7);
            });
    Load load = write("a.xlsx", bytes).as("id", INTEGER);
    assertThat(load.fault()).contains("`sheet`", "'Data'");
    load.sheet = "Dta";
    assertThat(load.fault()).contains("Cover, Data");
    load.sheet = "Data";
    assertThat(load.rows()).containsExactly("7");
  }

  /**
   * Sheets whose rows are separated by slashes, after their name. A hidden one's starts with a dot.
   */
  private Load sheets(String... contents) throws IOException {
    return write(
        "a.xlsx",
        workbook(
            book -> {
              for (String content : contents) {
                String[] rows = content.split(" / ", -1);
                Worksheet sheet = book.newWorksheet(rows[0]);
                sheet.setVisibilityState(
                    rows[0].startsWith(".") ? VisibilityState.HIDDEN : VisibilityState.VISIBLE);
                for (int i = 1; i < rows.length; i++) {
                  row(sheet, i - 1, (Object[]) rows[i].split(",", -1));
                }
              }
            }));
  }

  @Test
  void sheetsWithTheSameHeaderAreReadTogetherOrNamed() throws IOException {
    Load load =
        sheets(
                "Jan / id,v / 1,x",
                "Notes / Read me",
                "Feb / Sales /  / V,ID / y,2",
                "Mar",
                ".Old / id,v / 9,z")
            .as("id", INTEGER)
            .as("v", Load.TEXT);
    assertThat(load.fault()).contains("'Jan' and 'Feb'", "`sheet`", "\"*\"");

    load.sheet = "*";
    assertThat(load.withLines().rows()).containsExactly("2: 1|x", "4: 2|y");
    assertThat(load.notes)
        .contains(
            "a.xlsx[Jan]: the sheet '.Old' is hidden, and is not read (`sheet`)",
            "a.xlsx[Jan]: the sheet 'Notes' has none of the columns, and is not read (`sheet`)",
            "a.xlsx[Feb]: the header is on line 3 (`skip`)");
    load.sheet = "f*";
    assertThat(load.rows()).containsExactly("4: 2|y");
    load.sheet = "x*";
    assertThat(load.fault()).contains("no visible sheet", "Jan, Notes");
  }

  @Test
  void otherSheetsStopNothingUnlessTheyMayHoldTheRows() throws IOException {
    assertThat(sheets("A / id,v / 1,x", "B / id,w / 2,y", ".C / id,v / 3,z", "D / id,v").rows())
        .containsExactly("1|x");
    assertThat(sheets("A / id,v / 1,x", "B / id,v,w / 2,y,z").fault()).contains("same header");
    assertThat(
            sheets("Summary / n / 3", "Data / id,v,n / 1,x,3")
                .as("id", INTEGER)
                .as("n", INTEGER)
                .fault())
        .contains("'Data' has 2", "`sheet`");

    Load headless = sheets("A / id,v / 1,x", "B / 2,y / 3,z").as("id", INTEGER);
    headless.sheet = "*";
    assertThat(headless.fault()).contains("'B' has another header than 'A'");
    headless.sheet = null;
    headless.names = List.of("id", "v");
    assertThat(headless.fault()).contains("same number of columns");
  }

  @Test
  void namesStandInForAHeader() throws IOException {
    Load load = write("a.xlsx", small());
    load.skip = 1;
    load.names = List.of("a", "b");
    assertThat(load.rows()).containsExactly("1|x");
    load.names = List.of("a");
    assertThat(load.rows()).containsExactly("the row has 2 cells instead of 1: 1,x");
  }

  @Test
  void aFormulaWithoutAResultIsNotTakenForNull() throws IOException {
    assertThat(
            edited("sheet1.xml", xml -> xml.replace("<v>1</v></c><c", "<f>1+1</f></c><c")).rows())
        .singleElement()
        .asString()
        .contains("formula in A2 has no saved result");
  }

  @Test
  void aDamagedWorkbookIsAFaultOfTheFile() throws IOException {
    byte[] whole = small();
    assertThat(write("a.xlsx", Arrays.copyOf(whole, whole.length / 2)).fault())
        .contains("a.xlsx", "damaged");
    assertThat(write("a.xlsx", "id,v\n1,x\n").fault()).contains("a.xlsx", "damaged");
    assertThat(edited("sheet1.xml", xml -> xml.substring(0, xml.indexOf("</sheetData"))).fault())
        .contains("a.xlsx", "damaged");
    assertThat(edited("sheet1.xml", xml -> xml.replace("\"B2\"", "\"ZZZZZZ2\"")).fault())
        .contains("beyond the last column");
  }

  @Test
  void aWorkbookPastALimitIsRefused() throws IOException {
    String strings = "<si></si>".repeat(1_500_001);
    assertThat(
            edited("sharedStrings.xml", xml -> xml.replace("</sst>", strings + "</sst>")).fault())
        .contains("1,500,000 different texts");
    String padding = " ".repeat(17_000_000);
    assertThat(
            edited("sheet1.xml", xml -> xml.replace("</sheetData", padding + "</sheetData"))
                .fault())
        .contains("16,000,000 bytes");
  }
}
