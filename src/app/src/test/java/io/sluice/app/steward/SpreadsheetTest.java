package io.sluice.app.steward;

import static io.sluice.app.testing.SeededStacks.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.app.testing.OnEveryDatabase;
import io.sluice.connectors.testing.Slow;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Slow
class SpreadsheetTest extends StewardFixture {
  private static final List<String> AWKWARD =
      Arrays.asList(
          null,
          "",
          " ",
          "  padded ",
          "\"\"",
          "'",
          "'quoted",
          "=1+1",
          "+49 30",
          "-2.50",
          "@SUM(A1)",
          "\t=1",
          "00420",
          "1e5",
          "12345678901234567890",
          "2024-01-05",
          "true",
          "NULL",
          "a,b;\"c\"",
          "two\r\nlines\n",
          "bell\u0007",
          "<b>&amp;",
          "_x0041_",
          "Köln 🙂",
          "x".repeat(40_000));

  private void seed(String product) {
    open(product);
    stacks.reject("s", 1, row("id", "1", "qty", "two", "note", "drop"), "qty");
    stacks.reject("t", 2, row("code", "X", "Note", null), "code");
    stacks.reject("s", 3, row("id", "3", "qty", "three", "note", "wipe"), "qty");
    json("errors export m e.csv");
  }

  private void edit(UnaryOperator<String> change) throws IOException {
    Files.writeString(
        folder.resolve("f.csv"), change.apply(Files.readString(folder.resolve("e.csv"))));
  }

  private void editWorkbook(UnaryOperator<String> change) throws IOException {
    try (FileSystem workbook = FileSystems.newFileSystem(folder.resolve("e.xlsx"))) {
      Path sheet = workbook.getPath("xl/worksheets/sheet1.xml");
      Files.writeString(sheet, change.apply(Files.readString(sheet)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"e.csv", "e.xlsx"})
  void everyValueComesBackUnchangedBesideAnEdit(String file) throws IOException {
    open("postgresql");
    for (int i = 0; i < AWKWARD.size(); i++) {
      stacks.reject("s", i + 1, row("=name", AWKWARD.get(i), "qty", "wrong"), "qty");
    }
    json("errors export m " + file);
    assertThat(json("errors import m " + file).get("unchanged").intValue())
        .isEqualTo(AWKWARD.size());

    if (file.endsWith(".csv")) {
      edit(text -> text.replace("wrong", "right"));
      assertThat(Files.readString(folder.resolve(file)))
          .contains("'=name", ",'=1+1,", ",'+49 30,", ",'@SUM(A1),", ",'00420,", ",'2024-01-05,");
      json("errors import m f.csv");
    } else {
      editWorkbook(
          xml -> {
            assertThat(xml).contains(">=1+1</t>").doesNotContain("<f>");
            return xml.replace("wrong", "right");
          });
      json("errors import m e.xlsx");
    }

    for (int i = 0; i < AWKWARD.size(); i++) {
      assertThat(values(i + 1)).isEqualTo(row("=name", AWKWARD.get(i), "qty", "right"));
    }
  }

  @OnEveryDatabase
  void anImportFixesAndDiscardsHoweverTheFileWasSaved(String product) throws IOException {
    seed(product);
    edit(
        text ->
            text.replace("two,drop", "2,")
                .replace("\n2,,", "\n2,Discard ,")
                .replace("wipe", "\"\"\"\"\"\"")
                .replace("\ufeff", "")
                .replace(',', ';')
                .replace("\r\n", "\n"));

    assertThat(text("errors import m f.csv")).startsWith("Fixed 2 rows. Discarded 1 row.");

    assertThat(values(1)).isEqualTo(row("id", "1", "qty", "2", "note", null));
    assertThat(values(3)).isEqualTo(row("id", "3", "qty", "three", "note", ""));
    assertThat(ids("")).containsExactly("1", "3");
  }

  @OnEveryDatabase
  void aFaultInALateRowUndoesTheWholeImport(String product) throws IOException {
    open(product);
    stacks.rejectMany(2_100);
    json("errors export m e.csv");
    json("errors fix m 2100 note=newer");
    edit(text -> text.replace("two", "2"));

    refused("errors import m f.csv", "f.csv is stale", "row 2100", "line 2101");

    assertThat(stacks.texts("select error_id from " + stacks.work("error_edits")))
        .containsExactly("2100");
  }

  @Test
  void aCommentIsIgnoredAndAFormulaNeedsItsResult() throws IOException {
    seed("postgresql");
    edit(text -> text.replace("\r\n", ",asked\r\n").replace("two", "2"));
    assertThat(text("errors import m f.csv --dry-run"))
        .contains("qty: two -> 2", "would fix 1 row");
    assertThat(values(1)).containsEntry("qty", "two");
    assertThat(stacks.shell().sluice("errors", "import", "m", "f.csv").err())
        .contains("no such column: asked");
    assertThat(values(1)).isEqualTo(row("id", "1", "qty", "2", "note", "drop"));

    for (String cell : List.of("><f>1+2</f>", "><f>1+2</f><v/>", " t=\"str\"><f>1+2</f>")) {
      json("errors export m e.xlsx --force");
      editWorkbook(
          xml -> xml.replaceFirst("(<c r=\"\\w+\")[^>]*><is><t[^>]*>three</t></is>", "$1" + cell));
      refused("errors import m e.xlsx", "has no saved result");
    }
  }

  @Test
  void badSheetsAreRefusedByName() throws IOException {
    seed("postgresql");

    refused("errors export m e.csv", "e.csv exists", "--force");
    refused("errors export m e.ods", ".xlsx or .csv");
    refused("errors export m nowhere/e.csv", "nowhere/e.csv");
    refused("errors import m none.csv", "no file none.csv");
    edit(text -> text.replace("sluice:revision", "version"));
    refused("errors import m f.csv", "no column 'sluice:revision'");
    edit(text -> text.replace(",qty,", ",quantity,"));
    refused("errors import m f.csv", "no column 'quantity'");
    edit(text -> text.replace("drop,,", "drop,Y,"));
    refused("errors import m f.csv", "a value under 'code'");
    Files.writeString(
        folder.resolve("f.csv"),
        "sluice:id,sluice:revision,note\n1,r1,Köln\n",
        StandardCharsets.ISO_8859_1);
    assertThat(stacks.shell().sluice("errors", "import", "m", "f.csv").err())
        .contains("give its encoding")
        .doesNotContain("source", "`");
    edit(text -> text.replace("\n3,,", "\n3,delete,").replace("two", "2"));
    refused("errors import m f.csv", "line 4", "'delete'");
    edit(text -> text.replace("\n3,,", "\n,,"));
    refused("errors import m f.csv", "line 4", "cannot add rows");
    edit(text -> text.replace("\n3,,", "\n33,,"));
    refused("errors import m f.csv", "no error row 33");
    edit(text -> text.replace("two", "2") + text.lines().toList().get(1).replace("two", "22"));
    refused("errors import m f.csv", "Row 1 is edited twice");
    json("errors discard m 2");
    refused("errors import m e.csv", "stale", "row 2 is discarded");
  }
}
