package io.sluice.connectors.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopybookTest {
  private static final Charset EBCDIC = Charset.forName("IBM037");
  private static final String IN_EBCDIC = "encoding: IBM037";
  private static final String PLAIN =
      "01 R. 05 ID PIC 9(2). 05 AMOUNT PIC S9V99 COMP-3. 05 NAME PIC X(2).";
  private static final String VARYING =
      "01 R. 05 N PIC 9. 05 PART OCCURS 0 TO 3 DEPENDING ON N. 10 SKU PIC XX. 05 TAIL PIC X.";

  @TempDir Path folder;

  private Read read(String copybook, byte[] bytes, String options) {
    try {
      Path file = Files.writeString(folder.resolve("r.cpy"), copybook);
      return Read.of("a.dat", bytes, "copybook: '" + file + "', " + options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Read text(String copybook, String text, String options) {
    return read(copybook, text.getBytes(UTF_8), options);
  }

  private Read ebcdic(String copybook, String hex, String options) {
    return read(
        copybook, HexFormat.of().parseHex(hex.replace(" ", "")), IN_EBCDIC + ", " + options);
  }

  @Test
  void aCopybookReadsAlikeHoweverItIsKept() {
    for (String copybook :
        List.of(
            "01 rec.\n\t05 cust-id pic 9(2). *> the key\n* gone: 05 x pic x.\n  05 name picture is x (3).",
            "    05 CUST-ID PIC 99.\r\n    05 NAME PIC XXX\r\n\u001a",
            "       01  :X:-REC.\n           05  :X:-CUST-ID PIC 99.\n       EJECT\n           05  :X:-NAME PIC X(3).",
            """
            000100* THE CUSTOMER. PIC X(9).                                         CUST0010
            000200 01  REC.                                                         CUST0020
            CHG01      05  CUST-ID                                                  CUST0030
            000400             PIC 9(2) USAGE IS DISPLAY VALUE ZERO.                CUST0040
            000500         88  IS-NEW VALUES ARE 1, 2 THRU 5.
            000550
            000600/
            JSMITH     05  NAME VALUE 'A. B                                         CUST0060
            000800-        'C' PIC X(3).
            000900 66  OTHER RENAMES NAME.""",
            "       01  REC.\n           05  CUST-ID"
                + " ".repeat(48)
                + "PIC 9(2).\n           05  NAME PIC X(3).")) {
      Read read = text(copybook, "07Bo ", "");
      assertThat(read.columns()).as(copybook).containsExactly("record_index", "cust_id", "name");
      assertThat(read.values()).containsExactly("1|07|Bo");
    }
  }

  @Test
  void aWrongCopybookIsRefusedWithItsLine() {
    assertThat(text("01 R.\n05 A PIC X\n05 B PIC X.", "", "").fault())
        .contains("r.cpy: line 2", "period");
    assertThat(text("01 R.\n05 A PIC Q.", "", "").fault()).contains("PIC Q");
    assertThat(text("01 R. COPY MORE.", "", "").fault()).contains("COPY");
    assertThat(text("01 R. 05 A.", "", "").fault()).contains("A has no PIC");
    assertThat(text("01 R. 05 A PIC X(999) OCCURS 2000.", "", "").fault()).contains("1,000,000");
    assertThat(text("01 R. 05 A PIC X OCCURS 9000.", "", "").fault()).contains("`rows`");
    assertThat(text("01 A PIC X OCCURS 900000.", "", "rows: A").fault()).contains("2,000,000");
    assertThat(text(VARYING, "", "rows: SKU").fault()).contains("Those are: PART");
    assertThat(text(VARYING, "", "records: vb").fault()).contains("'records' cannot be 'vb'");
  }

  @Test
  void numbersOfEveryKind() {
    record Case(String clauses, String hex, String value) {}
    for (Case known :
        List.of(
            new Case("PIC S9(3)V99", "F0F1F2F3D4", "-12.34"),
            new Case("PIC S99 SIGN LEADING", "D1F2", "-12"),
            new Case("PIC S99 SIGN TRAILING SEPARATE", "F1F260", "-12"),
            new Case("PIC 9(3)", "40F0F7", "07"),
            new Case("PIC S9(3)", "F0F0D0", "0"),
            new Case("PIC 99PP", "F1F2", "1200"),
            new Case("PIC SVPP9 COMP-3", "5D", "-0.005"),
            new Case("PIC 9(4) COMP-6", "1234", "1234"),
            new Case("PIC S9(3) COMP-3", "4040", "~"),
            new Case("PIC S9(4) COMP", "4040", "16448"),
            new Case("PIC S9(7)V99 COMP-5", "FFFFFFFE", "-0.02"),
            new Case("PIC 9(18) BINARY", "FFFFFFFFFFFFFFFF", "18446744073709551615"),
            new Case("PIC 9(5) COMP-X", "010000", "65536"),
            new Case("COMP-1", "C276A000", "-118.625"),
            new Case("COMP-2", "401999999999999A", "0.1"),
            new Case("PIC Z,ZZ9.99CR", "F16BF2F3F44BF5F0C3D9", "-1234.50"),
            new Case("PIC -Z.ZZ9,99", "60F14BF2F3F46BF5F0", "-1234.50"),
            new Case("PIC 99/99", "F0F361F2F4", "03/24"),
            new Case("PIC N(2)", "00F60020", "ö"),
            new Case("PIC X(3) JUST RIGHT", "4040C1", "A"))) {
      assertThat(ebcdic("01 A " + known.clauses() + ".", known.hex(), "").values())
          .as(known.clauses())
          .containsExactly("1|" + known.value());
    }
    assertThat(text("01 A PIC S99.", "1A1J1q-1{0", "").values())
        .startsWith("1|11", "2|-11", "3|-11", "4|-1")
        .last()
        .asString()
        .startsWith("!A at offset 0");
    assertThat(text("01 A PIC S9(4) COMP-5.", "\1\2", "").values()).containsExactly("1|513");
    assertThat(ebcdic("01 A COMP-1.", "3F000000 3F0CCCCD", "").values())
        .containsExactly("1|0.5", "2|0.55");
    assertThat(
            ebcdic("01 R. 05 A PIC X. 05 G COMP. 10 B PIC 9(9) SYNC.", "C1 FFFFFF 00000007", "")
                .values())
        .containsExactly("1|A|7");
  }

  @Test
  void aBadFieldRejectsItsRecordWithOffsetAndBytes() {
    assertThat(
            ebcdic(PLAIN, "F0F1 125C C1C2  F0F2 1A5C C1C2  F0F3 125C C125  F0F4 000C 0000", "")
                .rows())
        .containsExactly(
            "1: 1|01|1.25|AB",
            "2: !AMOUNT at offset 2 is X'1A5C', which is not a packed decimal: X'F0F21A5CC1C2'",
            "3: !NAME at offset 4 is X'C125', which is not text: X'F0F3125CC125'",
            "4: 4|04|0.00|~");
  }

  @Test
  void aLayoutThatIsOffIsNamed() {
    String record = "F0F1125CC1C2";
    assertThat(ebcdic(PLAIN, record.repeat(3) + "F0", "").fault())
        .contains("1 bytes are left over after 3");
    assertThat(ebcdic(PLAIN, (record + "C3").repeat(12), "").fault())
        .contains("does not fit", "6 bytes");
    assertThat(ebcdic(PLAIN, ("000A0000" + record).repeat(3), "records: fixed").fault())
        .contains("`records: rdw`");
    assertThat(text("01 A PIC X(3).", "abc\ndef\nghi\n", "records: fixed").fault())
        .contains("`records: lines`");
    assertThat(read("01 A PIC X(3).", "abcdef".getBytes(EBCDIC), "").fault()).contains("is EBCDIC");
    assertThat(text("01 A PIC 9(3).", "123456", IN_EBCDIC).fault()).contains("not EBCDIC");
  }

  @Test
  void recordsAreFoundInEveryFraming() {
    String first = "F0F1 155C C1C2";
    String second = "F0F2 255C C140";
    for (String hex :
        List.of(
            first + second,
            first + "15" + second + "0D25",
            "000A0000" + first + "000A0000" + second,
            "00060000" + first + "00060000" + second,
            "00000600" + first + "00000500 F0F2 255C C1",
            "00180000 000A0000" + first + "000A0000" + second)) {
      assertThat(ebcdic(PLAIN, hex, "").values())
          .as(hex)
          .containsExactly("1|01|1.55|AB", "2|02|2.55|A");
    }
    assertThat(
            text(
                    "01 R. 05 A PIC X(4). 05 B PIC 99.",
                    "\ufeffKöln12\r\n\nBo\nBonn1\nBonn123",
                    "records: lines")
                .rows())
        .map(row -> row.replaceAll("[,:] (which|X').*", ""))
        .containsExactly(
            "1: 1|Köln|12",
            "3: 3|Bo|~",
            "4: !B at offset 4 is X'3120'",
            "5: !the record has 7 bytes, and the copybook describes 6");
  }

  @Test
  void tablesGiveRowsOrColumns() {
    assertThat(text(VARYING, "2aabbX\n0Y\n1ccZ\n4ddeeffggW\n", "rows: part").rows())
        .map(row -> row.replaceAll(": X'.*", ""))
        .containsExactly(
            "1: 1|2|1|aa|X",
            "1: 1|2|2|bb|X",
            "3: 3|1|1|cc|Z",
            "4: !N is 4, but PART has room for 0 to 3 entries");
    for (String records : List.of("2aabbX  1ccZ    ", "2aabb  X1cc    Z")) {
      Read read = text(VARYING, records, "");
      assertThat(read.columns())
          .containsExactly("record_index", "n", "sku_1", "sku_2", "sku_3", "tail");
      assertThat(read.values()).containsExactly("1|2|aa|bb|~|X", "2|1|cc|~|~|Z");
    }
    Read nested =
        text(
            "01 R. 05 Y OCCURS 2. 10 M PIC 9 OCCURS 2 INDEXED BY I. 10 ID PIC X. 05 ID PIC X.",
            "12a3 bz",
            "rows: M");
    assertThat(nested.columns())
        .containsExactly("record_index", "y_index", "m_index", "m", "y_id", "r_id");
    assertThat(nested.values()).containsExactly("1|1|1|1|a|z", "1|1|2|2|a|z", "1|2|1|3|b|z");
  }

  @Test
  void aRecordNeedsToFitOneOfItsViews() {
    String copybook = "01 R. 05 KIND PIC X. 05 NAME PIC XX. 05 SUM REDEFINES NAME PIC S999 COMP-3.";
    assertThat(ebcdic(copybook, "C8 C1C2  C4 012C  C4 0A2C", "").values())
        .map(row -> row.replaceAll(" is X'.*", ""))
        .containsExactly("1|H|AB|(bad number) SUM at offset 1", "2|D|~|12", "!NAME at offset 1");
  }

  @Test
  void anyNumberComesBackAsItWasStored() {
    Random random = new Random(1);
    for (int round = 0; round < 60; round++) {
      boolean mainframe = random.nextBoolean();
      StringBuilder copybook = new StringBuilder("01 R.\n");
      ByteArrayOutputStream record = new ByteArrayOutputStream();
      StringJoiner expected = new StringJoiner("|").add("1");
      for (int field = 0; field < 20; field++) {
        int usage = random.nextInt(4);
        int digits = 1 + random.nextInt(usage == 3 ? 18 : 38);
        int scale = random.nextInt(digits);
        BigInteger value =
            new BigInteger(1 + random.nextInt(130), random).mod(BigInteger.TEN.pow(digits));
        value = random.nextBoolean() ? value.negate() : value;
        copybook.append(
            "05 F%d PIC S9(%d)%s %s.\n"
                .formatted(
                    field,
                    digits - scale,
                    scale == 0 ? "" : "V9(" + scale + ")",
                    List.of("", "LEADING SEPARATE", "COMP-3", "COMP").get(usage)));
        record.writeBytes(stored(value, digits, usage, mainframe ? EBCDIC : ISO_8859_1));
        expected.add(new BigDecimal(value, scale).toPlainString());
      }
      String options = "records: fixed, " + (mainframe ? IN_EBCDIC : "");
      assertThat(read(copybook.toString(), record.toByteArray(), options).values())
          .as(copybook.toString())
          .containsExactly(expected.toString());
    }
  }

  private static byte[] stored(BigInteger value, int digits, int usage, Charset charset) {
    String text = ("%0" + digits + "d").formatted(value.abs());
    boolean negative = value.signum() < 0;
    char punched = (negative ? "}JKLMNOPQR" : "{ABCDEFGHI").charAt(text.charAt(digits - 1) - '0');
    return switch (usage) {
      case 0 -> (text.substring(0, digits - 1) + punched).getBytes(charset);
      case 1 -> ((negative ? "-" : "+") + text).getBytes(charset);
      case 2 ->
          HexFormat.of().parseHex((digits % 2 == 0 ? "0" : "") + text + (negative ? "D" : "C"));
      default ->
          HexFormat.of()
              .parseHex(
                  HexFormat.of().toHexDigits(value.longValue()),
                  digits < 5 ? 12 : digits < 10 ? 8 : 0,
                  16);
    };
  }
}
