package io.sluice.connectors.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Zip archives, and the workbooks that are no .xlsx. */
class ContainersTest {
  @Test
  void xlsAndOdsGiveTheSameRowsWhateverTheyAreCalled() throws IOException {
    for (byte[] book : List.of(Samples.xls(), Samples.ods())) {
      Read read = Read.of("a.xlsx", book, "merged_cells: fill");
      assertThat(read.columns()).containsExactly("shop", "day", "amount", "note");
      assertThat(read.rows())
          .containsExactly(
              "4: Köln|2024-03-31|0.3|a  b",
              "5: Köln|2024-03-31|0.3|a  b",
              "6: ~|~|~|true",
              "7: ~|~|0.6|~");
      List<String> marks = new ArrayList<>();
      try (FileRecords rows = read.tables().values().iterator().next().opener().open()) {
        while (rows.next()) {
          marks.add(rows.isHidden() ? "hidden" : rows.sumsRowsAbove() ? "total" : "");
        }
      }
      assertThat(marks).containsExactly("", "", "hidden", "total");
      assertThat(Read.of("a.xls", book, "").fault()).contains("A4 is merged");
      assertThat(Read.of("a.ods", book, "sheet: old").columns()).containsExactly("x");
      assertThat(Read.of("a.xls", Arrays.copyOf(book, book.length / 2), "").fault())
          .contains("damaged");
    }
  }

  @Test
  void odsRepeatsRowsAndCellsWithinLimits() throws IOException {
    String row =
        """
        <t:table-row t:number-rows-repeated="%d">
          <t:table-cell t:number-columns-repeated="2" o:value-type="float" o:value="420"><x:p>00420</x:p></t:table-cell>
          <t:table-cell o:value-type="time" o:time-value="PT08H30M00S"/></t:table-row>""";
    String names = "header: false, names: [a, b, c]";
    assertThat(Read.of("a.ods", Samples.ods(row.formatted(2)), names).rows())
        .containsExactly("1: 00420|00420|08:30:00", "2: 00420|00420|08:30:00");
    assertThat(Read.of("a.ods", Samples.ods(row.formatted(2_000_000_000)), names).fault())
        .contains("last row");
  }

  @Test
  void withoutHeaderOrNamesTheColumnsAreNumbered() throws IOException {
    Read text = Read.of("a.dat", "1,5;x\n2;y\n3;z\n", "header: false");
    assertThat(text.columns()).containsExactly("column_1", "column_2");
    assertThat(text.values()).containsExactly("1,5|x", "2|y", "3|z");
    assertThat(Read.of("a.dat", "1,5;2,5\n", "header: false").fault()).contains("`delimiter`");

    String row = "<t:table-row><t:table-cell o:value-type=\"float\" o:value=\"4\"/></t:table-row>";
    Read sheet = Read.of("a.ods", Samples.ods(row), "header: false");
    assertThat(sheet.columns()).containsExactly("column_1");
    assertThat(sheet.values()).containsExactly("4");
  }

  @Test
  void anXlsThatIsTextIsReadAndOneThatIsAPageIsNamed() {
    assertThat(Read.of("a.xls", "a\tb\n1\t2\n", "").values()).containsExactly("1|2");
    assertThat(Read.of("a.xls", "\ufeff\n<html><table>", "").fault()).contains("web page");
  }

  @Test
  void aZipGivesItsFilesInTheirOwnFormats() throws IOException {
    byte[] zip =
        Samples.zip(
            Map.of(
                "in/",
                new byte[0],
                "in/b.json",
                "[{\"a\": 2}]".getBytes(UTF_8),
                "a.csv",
                "a\n1\n".getBytes(UTF_8),
                "c.zip",
                Samples.zip(Map.of("d.xls", Samples.xls())),
                "__MACOSX/a.csv",
                new byte[1],
                "in/.DS_Store",
                new byte[1]));
    assertThat(Read.of("x.zip", zip, "sheet: old").tables().keySet())
        .map(SourceFile::path)
        .containsExactly("x.zip!/a.csv", "x.zip!/c.zip!/d.xls", "x.zip!/in/b.json");
    assertThat(Read.of("x.zip", zip, "entries: '*.JSON'").values()).containsExactly("2");
    assertThat(Read.of("x.zip", zip, "entries: a.csv, widths: {w: 1}").values())
        .containsExactly("a", "1");
    assertThat(Read.of("x.zip", zip, "entries: b.csv").fault()).contains("matches none");
    assertThat(Read.of("x.zip", Samples.zip(Map.of("y.zip", zip)), "").fault())
        .contains("nested deeper");
  }

  @Test
  void aChangedByteInAZipIsNoticed() throws IOException {
    String zip = new String(Samples.zip(Map.of("a.csv", "a\n1234\n".getBytes(UTF_8))), ISO_8859_1);
    assertThat(Read.of("x.zip", zip.replace("1234", "1235").getBytes(ISO_8859_1), "").fault())
        .contains("x.zip!/a.csv", "checksum");
  }
}
