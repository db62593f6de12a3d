package io.sluice.connectors.files;

import static io.sluice.connectors.files.Load.INTEGER;
import static io.sluice.connectors.files.Load.NUMBER;
import static io.sluice.connectors.files.Load.TEXT;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.input.file.FileLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedTest extends FileTestBase {

  @Test
  void textStaysAsTyped() {
    Load load =
        csv("v,n\n00420,\nNA,\"\"\nNULL, 7 \n,3.0\n\"\",1\n x ,1.5\n\"a,\"\"b\"\"\",1\n5\" disk,2");
    assertThat(load.as("v", TEXT).as("n", INTEGER).rows())
        .containsExactly(
            "00420|~", "NA|~", "NULL|7", "~|3", "|1", " x |!1.5", "a,\"b\"|1", "5\" disk|2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,full_name\n1,Kim\n2,Lee",
        "\ufeffid,full_name\r\n1,Kim\r\n2,Lee\r\n",
        "id,full_name\r1,Kim\r2,Lee\r",
        "id;full_name\n1;Kim\n2;Lee\n",
        "id\tfull_name\n1\tKim\n2\tLee\n",
        "id|full_name\n1|Kim\n2|Lee\n\u001a",
        "sep=:\nid:full_name\n1:Kim\n2:Lee\n",
        "\n\n ID ,Full\u00a0Name\u00a0\n\n1,Kim\n  \n,\n2,Lee\n\n",
        "\"id\",\"full_name\"\n\"1\",\"Kim\"\n\"2\",\"Lee\"\n",
        "id, full_name\n1, Kim\n2, \"Lee\"\n",
        "id, full_name\n1, Kim\n2,\"Lee\"\n",
        "id,full_name,\n1,Kim,\n2,Lee,\n",
        "id,full_name\n1,Kim,\n2,Lee,\n",
        "id,full_name,\n1,Kim\n2,Lee\n",
        ",id,,full_name\n0,1,,Kim\n1,2,,Lee\n",
        "Staff, March;;\n;;\nid;full_name;\n1;Kim;\n2;Lee;\n",
        "Staff, March, all sites\nid,full_name\n1,Kim\n2,Lee\n",
        "\"Staff\" list\nExported by,Ann\nid,7\n\nid,full_name\n1,Kim\n2,Lee\n",
        "# made by a tool\nid,full_name\n1,Kim\n2,Lee\n"
      })
  void aFileAsItIsSavedEqualsACleanOne(String text) {
    assertThat(csv(text).as("id", INTEGER).as("full_name", TEXT).rows())
        .containsExactly("1|Kim", "2|Lee");
  }

  @Test
  void titlesAreFoundWithoutExpectedNames() {
    assertThat(csv("Staff\nExported by,Ann\n\na,b,c\n1,2,3\n").columns())
        .containsExactly("a", "b", "c");
  }

  @Test
  void noRowIsTakenForATitle() {
    assertThat(csv("code,label\n1,x\n2,name\n3,y\n").as("name", TEXT).columns())
        .containsExactly("code", "label");
    assertThat(csv("a,b\n1,2\n\nx,y,z\n3,4\n5,6\n").columns()).containsExactly("a", "b");
    assertThat(csv("city\nBonn\nParis, Texas\nRome, Georgia\n").as("city", TEXT).columns())
        .containsExactly("city");
    assertThat(csv(",city\nx,Bonn\ny,Rome\n").as("city", TEXT).rows())
        .containsExactly("Bonn", "Rome");
  }

  @Test
  void linesArePhysicalAndLineEndsInFieldsAreKept() {
    assertThat(csv("T\n\na,b\r\n1,\"x\r\ny\nz\"\r\n\n2,\"p\rq\"\n3,r").withLines().rows())
        .containsExactly("4: 1|x\r\ny\nz", "8: 2|p\rq", "10: 3|r");
  }

  @Test
  void aMalformedRowIsIsolatedWithItsText() {
    assertThat(csv("a,b\n1\n2,x,y\n3,\"x\"y\n4,a\0b\n5,ok\n6,ok,\n").withLines().rows())
        .containsExactly(
            "2: the row has 1 field instead of 2: 1",
            "3: the row has 3 fields instead of 2: 2,x,y",
            "4: the row has broken quoting: 3,\"x\"y",
            "5: the row holds a character that cannot be stored (NUL, or half a surrogate pair):"
                + " 4,a\ufffdb",
            "6: 5|ok",
            "7: the row has 3 fields instead of 2: 6,ok,");
  }

  @Test
  void aDelimiterAtTheEndOfTheHeaderDoesNotHideAShiftedRow() {
    assertThat(csv("a,b,\n1,x\n2,Smith, John\n3,y\n").as("b", TEXT).rows())
        .containsExactly("x", "the row has 3 fields instead of 2: 2,Smith, John", "y");
  }

  @Test
  void aStrayQuoteDoesNotSwallowTheRowsAfterIt() {
    assertThat(csv("a,b\n1,\"x\n2,y\n3,\"z\"\n4,w\n").withLines().rows())
        .containsExactly("2: the row has broken quoting: 1,\"x", "3: 2|y", "4: 3|z", "5: 4|w");
    assertThat(csv("a,b\n1,\"x\nsaid \"no\" twice\"\n2,y\n").withLines().rows())
        .containsExactly("2: the row has broken quoting: 1,\"x\nsaid \"no\" twice\"", "4: 2|y");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b\n1,x\n2,\"y\n3,z\n", "a,b\n1,x\n2,\"y", "a, b\n1, x\n2, \"y\n"})
  void aQuoteThatNeverClosesIsAFaultOfTheFile(String text) {
    assertThat(csv(text).columns()).containsExactly("a", "b");
    assertThat(csv(text).fault()).contains("a.csv, line 3", "never closes");
  }

  @Test
  void bytesThatDoNotDecodeNameTheirLineAndTheOption() {
    Charset windows = Charset.forName("windows-1252");
    Load load = write("a.csv", ("city\n" + "Bonn\n".repeat(20_000) + "Köln\n").getBytes(windows));
    assertThat(load.fault()).containsPattern("a.csv, line (18|19|20)\\d{3}: .*`encoding`");
    load.encoding = windows;
    assertThat(load.rows()).endsWith("Köln");
    assertThat(write("a.csv", "Title\nStraße,n\nx,1\n".getBytes(windows)).fault())
        .contains("a.csv, line 1", "`encoding`");
    assertThat(write("a.csv", "a,b\n1,2\n".getBytes(UTF_16LE)).fault()).contains("`encoding`");
  }

  @Test
  void readsExcelsUnicodeTextAndCharactersOfFourBytes() {
    assertThat(write("a.txt", "\ufeffa\tb\r\n1\tKöln\r\n".getBytes(UTF_16LE)).rows())
        .containsExactly("1|Köln");
    assertThat(csv("a\n\ud83c\udfff\n").rows()).containsExactly("\ud83c\udfff");
  }

  @Test
  void aCutOffGzipIsAFaultOfTheFile() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (String member : List.of("n\n1\n", "2\n")) {
      try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
        gzip.write(member.getBytes(UTF_8));
      }
    }
    byte[] whole = packed.toByteArray();
    assertThat(write("a.csv.gz", whole).rows()).containsExactly("1", "2");
    assertThat(write("a.csv", whole).fault()).contains("must end in .gz");
    for (int lost = 1; lost < 20; lost++) {
      assertThat(write("a.csv.gz", Arrays.copyOf(whole, whole.length - lost)).fault())
          .contains("a.csv.gz", "cut off");
    }
  }

  @Test
  void optionsNameColumnsSkipLinesAndSpellNull() {
    Load load = csv("it's \"odd\n1:\\N\n2:x\n").withLines();
    load.skip = 1;
    load.delimiter = ":";
    load.names = List.of("id", "v");
    load.nullText = List.of("\\N");
    assertThat(load.rows()).containsExactly("2: 1|~", "3: 2|x");
    load.sheet = "Sales";
    assertThat(load.fault()).contains("`sheet` does not apply");
  }

  @Test
  void theDelimiterIsFoundWithoutAHeader() {
    Load load = csv("1,5;x\n2;y\n").as("n", NUMBER);
    load.names = List.of("n", "v");
    assertThat(load.rows()).containsExactly("1.5", "2");
  }

  @Test
  void oneColumnMayHoldDecimalCommas() {
    assertThat(csv("n\n7,25\n1.234,5\n3\n").as("n", NUMBER).rows())
        .containsExactly("7.25", "1234.5", "3");
    assertThat(csv("v\na;b\nc;d\n").as("v", TEXT).rows()).containsExactly("a;b", "c;d");
  }

  @Test
  void whatCannotBeReadIsRefusedByName() {
    assertThat(csv("").fault()).contains("a.csv", "empty");
    assertThat(csv("a,b;c\n1,2;3\n").fault()).contains("`delimiter`");
    assertThat(csv("id,Sold On,sold_on\n1,2,3\n").fault()).contains("'sold_on' twice");
    assertThat(write("a.xlsb", "x").fault()).contains(".xlsx");
    assertThat(csv("a,b\n").rows()).isEmpty();
  }

  @Test
  void inputPastALimitIsRefused() {
    String wide =
        IntStream.rangeClosed(0, FileLimits.COLUMNS)
            .mapToObj(i -> "c" + i)
            .collect(Collectors.joining(","));
    assertThat(csv(wide).fault()).contains("4,096");
    assertThat(csv("a,b\n1,\"" + "line\n".repeat(FileLimits.ROW_CHARACTERS / 4)).fault())
        .contains("line 2", "10,000,000");
    assertThat(csv("a,b\n1," + "x".repeat(300_000) + "\n").rows().get(0)).hasSize(300_002);
  }

  @Test
  void theFilesOfAGlobAreMatchedByHeader() {
    write("in/2.csv", "V;extra;ID\ny;e;2\n");
    write("in/1.csv", "id,v\n1,x\n");
    Load load = new Load(folder, "in/*.csv");
    assertThat(load.columns()).containsExactly("id", "v", "extra");
    assertThat(load.rows()).containsExactly("1|x|~", "2|y|e");
    write("in/3.csv", "3,z\n4,w\n");
    assertThat(load.fault()).contains("in/3.csv", "shares no column");
  }
}
