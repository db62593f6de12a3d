package io.sluice.connectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.spi.source.Conventions.MergedCells;
import io.sluice.spi.source.Conventions.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Workbooks in the XML that spreadsheets store, and that the library of the other tests does not.
 */
class StoredWorkbookTest extends FileTestBase {
  private String main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
  private String links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  private String properties = "";
  private String styles = "";
  private String strings = "";
  private String afterRows = "";

  /** A row. A cell is its XML, a number or a text. */
  private static String row(Object... cells) {
    return Stream.of(cells)
        .map(
            cell ->
                cell instanceof Number
                    ? "<c><v>" + cell + "</v></c>"
                    : cell.toString().startsWith("<")
                        ? cell.toString()
                        : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>")
        .collect(Collectors.joining("", "<row>", "</row>"));
  }

  private static String hidden(String row) {
    return row.replace("<row>", "<row hidden='1'>");
  }

  private static String cellStyles(int... formatIds) {
    return IntStream.of(formatIds)
        .mapToObj("<xf numFmtId='%d'/>"::formatted)
        .collect(Collectors.joining("", "<cellXfs>", "</cellXfs>"));
  }

  private Load sheet(String... rows) throws IOException {
    String link = "<Relationship Id='%1$s' Type='" + links + "/%1$s' Target='%2$s'/>";
    String listing =
        "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>%s</Relationships>";
    String part = "<%1$s xmlns='" + main + "' xmlns:r='" + links + "'>%2$s</%1$s>";
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml",
            "<Types xmlns='http://schemas.openxmlformats.org/package/2006/content-types'/>",
            "_rels/.rels",
            listing.formatted(link.formatted("officeDocument", "xl/workbook.xml")),
            "xl/_rels/workbook.xml.rels",
            listing.formatted(link.formatted("worksheet", "/xl/worksheets/sheet1.xml")),
            "xl/workbook.xml",
            part.formatted(
                "workbook",
                properties + "<sheets><sheet name='S' sheetId='1' r:id='worksheet'/></sheets>"),
            "xl/styles.xml",
            part.formatted("styleSheet", styles),
            "xl/sharedStrings.xml",
            part.formatted("sst", strings),
            "xl/worksheets/sheet1.xml",
            part.formatted(
                "worksheet", "<sheetData>" + String.join("", rows) + "</sheetData>" + afterRows));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> entry : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(UTF_8));
      }
    }
    return write("a.xlsx", bytes.toByteArray());
  }

  @Test
  void aConditionalFormatDoesNotTurnDatesIntoNumbers() throws IOException {
    styles =
        "<numFmts><numFmt numFmtId='164' formatCode='yyyy-mm-dd'/></numFmts>"
            + cellStyles(0, 14, 164)
            + "<dxfs><dxf><numFmt numFmtId='14' formatCode='0.00%'/></dxf>"
            + "<dxf><numFmt numFmtId='164' formatCode='0.0'/></dxf></dxfs>";

    assertThat(
            sheet(row("a", "b"), row("<c s='1'><v>45382</v></c>", "<c s='2'><v>59</v></c>")).rows())
        .containsExactly("2024-03-31|1900-02-28");
    properties = "<workbookPr date1904='true'/>";
    assertThat(sheet(row("a"), row("<c s='1'><v>43920</v></c>")).rows())
        .containsExactly("2024-03-31");
  }

  @Test
  void aStrictWorkbookHasOtherNamespacesAndIsoDates() throws IOException {
    main = "http://purl.oclc.org/ooxml/spreadsheetml/main";
    links = "http://purl.oclc.org/ooxml/officeDocument/relationships";
    styles = cellStyles(0, 14, 22, 21);
    String date = "<c t='d' s='%d'><v>%s</v></c>";

    Load load =
        sheet(
            row("v"),
            row(date.formatted(0, "2024-03-31")),
            row(date.formatted(1, "2024-03-31T00:00:00Z")),
            row(date.formatted(2, "2024-03-31T08:29:59.99999999999")),
            row(date.formatted(3, "1899-12-30T08:30:00")),
            row(date.formatted(3, "08:30:00.25000000000159875")));

    assertThat(load.rows())
        .containsExactly(
            "2024-03-31", "2024-03-31", "2024-03-31 08:30:00", "08:30:00", "08:30:00.25");
  }

  /** Searching all formulas so far for each cell would take minutes. */
  @Test
  @Timeout(60)
  void aColumnOfArrayFormulasIsReadInOnePass() throws IOException {
    String formula = "<c><f t='array' ref='A%d'>B1*2</f><v>7</v></c>";
    String rows =
        IntStream.rangeClosed(2, 50_001)
            .mapToObj(line -> row(formula.formatted(line), 1, 2, 3, 4, 5))
            .collect(Collectors.joining());

    assertThat(sheet(row("a", "b", "c", "d", "e", "f"), rows).as("a", Load.TEXT).rows())
        .hasSize(50_000)
        .containsOnly("7");
  }

  @Test
  void anArrayFormulaWithoutResultsLacksThemInAllItsCells() throws IOException {
    Load load =
        sheet(
            row("a", "b"),
            row(1, "<c><f t='array' ref='B2:B3'>A2:A3</f></c>"),
            row(2, "<c/>"),
            row(3, "<c/>"));

    assertThat(load.rows())
        .satisfiesExactly(
            row -> assertThat(row).contains("formula in B2"),
            row -> assertThat(row).contains("formula in B3"),
            row -> assertThat(row).isEqualTo("3|~"));
  }

  @Test
  void textsCodesAndErrorsComeAsShown() throws IOException {
    styles = "<numFmts><numFmt numFmtId='164' formatCode='00000'/></numFmts>" + cellStyles(0, 164);
    strings =
        "<si><r><t>東</t></r><r><t xml:space='preserve'>京 </t></r><rPh><t>トウキョウ</t></rPh></si>";
    Load load =
        sheet(
            row("a", "b", "c", "d"),
            row(
                "<c t='s'><v>0</v></c>",
                "<c s='1'><v>420</v></c>",
                "<c t='e'><v>#N/A</v></c>",
                "<c><v>NaN</v></c>"));

    assertThat(load.rows()).containsExactly("東京 |00420|#N/A|NaN");
    assertThat(load.as("b", Load.INTEGER).rows()).containsExactly("420");
  }

  @Test
  void hiddenRowsNeedTheOption() throws IOException {
    Load load =
        sheet(
            hidden(row("Title")), row("id", "v"), row(1, "x"), hidden(row()), hidden(row(2, "y")));
    assertThat(load.fault()).contains("a.xlsx, line 5", "`hidden_rows`");

    load.hiddenRows = Rows.READ;
    assertThat(load.rows()).containsExactly("1|x", "2|y");
    load.hiddenRows = Rows.SKIP;
    assertThat(load.rows()).containsExactly("1|x");
    assertThat(load.notes).contains("Hidden rows passed over: 1, from a.xlsx, line 5");
  }

  @Test
  void aFormulaShowsATotalWhateverItsLabel() throws IOException {
    String running = "<c><f>SUM(B$2:B%d)</f><v>%d</v></c>";
    for (String total : new String[] {"SUM(B2:B3)", "SUBTOTAL(109,Sales[n])"}) {
      Load load =
          sheet(
              row("shop", "n", "running"),
              row("a", 1, running.formatted(2, 1)),
              row("b", 2, running.formatted(3, 3)),
              row("All shops", "<c><f>" + total + "</f><v>3</v></c>"),
              row("shop", "n", "running"));
      assertThat(load.fault()).contains("line 4", "`total_rows`");

      load.totalRows = Rows.SKIP;
      assertThat(load.rows()).containsExactly("a|1|1", "b|2|3");
    }
  }

  @Test
  void aCellMergedOverRowsNeedsTheOption() throws IOException {
    afterRows = "<mergeCells><mergeCell ref='A5:A6'/><mergeCell ref='A2:A4'/></mergeCells>";
    Load load =
        sheet(
            row("region", "n"),
            row("EU", 1),
            row("<c/>", 2),
            row("<c/>", 4),
            row("<c/>", 8),
            row("<c/>", 9));
    assertThat(load.fault()).contains("line 3", "A2", "`merged_cells`");

    load.mergedCells = MergedCells.FILL;
    assertThat(load.rows()).containsExactly("EU|1", "EU|2", "EU|4", "~|8", "~|9");
    load.mergedCells = MergedCells.FIRST;
    assertThat(load.rows()).startsWith("EU|1", "~|2");
  }

  @Test
  void mergedTitlesAndTallRowsRaiseNoAlarm() throws IOException {
    afterRows =
        "<mergeCells><mergeCell ref='A1:B2'/><mergeCell ref='A4:A5'/><mergeCell ref='B4:B5'/><mergeCell ref='A6:B6'/></mergeCells>";

    assertThat(
            sheet(row("Title"), row(), row("a", "b"), row(1, 2), row(), row(3))
                .as("b", Load.TEXT)
                .rows())
        .containsExactly("2", "~");
  }
}
