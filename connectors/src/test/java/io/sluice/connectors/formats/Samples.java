package io.sluice.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Map;
import java.util.zip.DeflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.PDResources;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.apache.poi.hssf.usermodel.HSSFCellStyle;
import org.apache.poi.hssf.usermodel.HSSFRow;
import org.apache.poi.hssf.usermodel.HSSFSheet;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.util.CellRangeAddress;

/** Files of the binary formats. */
public final class Samples {
  private Samples() {}

  public static byte[] zip(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(0);
      for (String name : files.keySet().stream().sorted().toList()) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(files.get(name));
      }
    }
    return bytes.toByteArray();
  }

  /** Each page is written from its last line up, as nothing in a PDF keeps them in order. */
  static byte[] pdf(String... pages) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (PDDocument document = new PDDocument()) {
      for (String text : pages) {
        PDPage page = new PDPage();
        document.addPage(page);
        try (PDPageContentStream content = new PDPageContentStream(document, page)) {
          content.beginText();
          content.setFont(new PDType1Font(Standard14Fonts.FontName.COURIER), 10);
          String[] lines = text.split("\n", -1);
          for (int line = lines.length - 1; line >= 0; line--) {
            content.newLineAtOffset(0, 20);
            content.showText(lines[line]);
          }
          content.endText();
        }
      }
      document.save(bytes);
    }
    return bytes.toByteArray();
  }

  /** Pages that each have this content, packed so many times over. */
  static byte[] pdfOf(int pages, byte[] content, int packings) throws IOException {
    byte[] packed = content;
    for (int i = 0; i < packings; i++) {
      packed = new DeflaterInputStream(new ByteArrayInputStream(packed)).readAllBytes();
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (PDDocument document = new PDDocument()) {
      for (int i = 0; i < pages; i++) {
        PDStream stream = new PDStream(document, new ByteArrayInputStream(packed));
        stream.setFilters(Collections.nCopies(packings, COSName.FLATE_DECODE));
        PDPage page = new PDPage();
        page.setResources(new PDResources());
        page.setContents(stream);
        document.addPage(page);
      }
      document.save(bytes);
    }
    return bytes.toByteArray();
  }

  /** A hidden sheet, then one with a title, a merged cell, a hidden row and a total. */
  static byte[] xls() throws IOException {
    try (HSSFWorkbook book = new HSSFWorkbook()) {
      book.createSheet("old").createRow(0).createCell(0).setCellValue("x");
      HSSFSheet sheet = book.createSheet("May");
      book.setActiveSheet(1);
      book.setSheetHidden(0, true);
      HSSFCellStyle date = book.createCellStyle();
      date.setDataFormat(book.createDataFormat().getFormat("dd.mm.yyyy"));
      sheet.createRow(0).createCell(0).setCellValue("Sales");
      HSSFRow header = sheet.createRow(2);
      for (String name : new String[] {"shop", "day", "amount", "note"}) {
        header.createCell(header.getPhysicalNumberOfCells()).setCellValue(name);
      }
      for (int row = 3; row < 5; row++) {
        sheet.createRow(row).createCell(1).setCellValue(LocalDate.of(2024, 3, 31));
        sheet.getRow(row).getCell(1).setCellStyle(date);
        sheet.getRow(row).createCell(2).setCellValue(0.1 + 0.2);
        sheet.getRow(row).createCell(3).setCellFormula("\"a  \"&\"b\"");
      }
      sheet.getRow(3).createCell(0).setCellValue("Köln");
      sheet.addMergedRegion(new CellRangeAddress(3, 4, 0, 0));
      sheet.createRow(5).createCell(3).setCellValue(true);
      sheet.getRow(5).setZeroHeight(true);
      sheet.createRow(6).createCell(2).setCellFormula("SUM(C4:C6)");
      book.getCreationHelper().createFormulaEvaluator().evaluateAll();
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      book.write(bytes);
      return bytes.toByteArray();
    }
  }

  /** The same as {@link #xls}. */
  static byte[] ods() throws IOException {
    String values =
        """
        <t:table-cell o:value-type="date" o:date-value="2024-03-31"><x:p>31.03.24</x:p></t:table-cell>
        <t:table-cell o:value-type="currency" o:value="0.3"><x:p>0,30 €</x:p></t:table-cell>
        <t:table-cell o:value-type="string"><o:annotation><x:p>no value</x:p></o:annotation><x:p><x:span>a </x:span><x:s/>b</x:p></t:table-cell>""";
    return ods(
        """
        <t:table-row><t:table-cell><x:p>Sales</x:p></t:table-cell></t:table-row><t:table-row/>
        <t:table-header-rows><t:table-row>%2$s</t:table-row></t:table-header-rows>
        <t:table-row><t:table-cell t:number-rows-spanned="2"><x:p>Köln</x:p></t:table-cell>%1$s</t:table-row>
        <t:table-row><t:covered-table-cell/>%1$s</t:table-row>
        <t:table-row t:visibility="filter"><t:table-cell t:number-columns-repeated="3"/>
          <t:table-cell o:value-type="boolean" o:boolean-value="true"><x:p>WAHR</x:p></t:table-cell></t:table-row>
        <t:table-row><t:table-cell t:number-columns-repeated="2"/>
          <t:table-cell t:formula="of:=SUM([.C4:.C6])" o:value-type="float" o:value="0.6"/></t:table-row>"""
            .formatted(
                values,
                "shop day amount note "
                    .replaceAll("(\\w+) ", "<t:table-cell><x:p>$1</x:p></t:table-cell>")));
  }

  static byte[] ods(String rows) throws IOException {
    String content =
        """
        <o:document-content xmlns:o="urn:o" xmlns:t="urn:t" xmlns:x="urn:x" xmlns:s="urn:s">
        <s:style s:name="hidden"><s:table-properties t:display="false"/></s:style>
        <t:table t:name="old" t:style-name="hidden"><t:table-row><t:table-cell><x:p>x</x:p></t:table-cell></t:table-row></t:table>
        <t:table t:name="May"><t:table-column/>%s
        <t:table-row t:number-rows-repeated="1048000"><t:table-cell t:number-columns-repeated="16384"/></t:table-row>
        </t:table></o:document-content>"""
            .formatted(rows);
    return zip(Map.of("content.xml", content.getBytes(UTF_8)));
  }
}
