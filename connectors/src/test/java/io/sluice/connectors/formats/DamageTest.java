package io.sluice.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.input.file.FileFormats;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damaged files give rows or a message, and no other exception. {@code -Drounds} makes it a fuzzer.
 */
class DamageTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 30);
  private static final String COPYBOOK =
      """
      000100 01  R.
      000200     05  N     PIC 9.
      000300     05  A     PIC S9(3)V9 COMP-3 VALUE 0.
      000400     05  B     REDEFINES A PIC X(3).
      000500     05  T     OCCURS 1 TO 3 DEPENDING ON N.
      000600         10  C PIC S9(4) COMP SYNC.
      000700         10  D PIC -Z9.9 OCCURS 2.
      000800     05  E     COMP-2.""";

  @TempDir Path folder;
  private final Random random = new Random(Long.getLong("seed", 1));

  @Test
  void damagedFiles() throws IOException {
    Path copybook = Files.writeString(folder.resolve("r.cpy"), COPYBOOK);
    String json =
        "{\"a\": [{\"b\": [{\"c\": \"\\u00e4\", \"d\": [1.5, {}]}], \"e\": null}], \"f\": 1}";
    String records = "1abc12 12.5-13.5abcdefgh\n2abc12 12.5-13.512 12.5-13.5abcdefgh\n";
    for (Read read :
        List.of(
            Read.of("a.xml", TreeTest.ORDERS, "rows: /batch/order/line, fields: {b: ../buyer}"),
            Read.of("a.json", json, "rows: /a/b, fields: {e: ../e, f: /f, g: 'd[2]'}"),
            Read.of("a.dat", records, "rows: D, copybook: '" + copybook + "'"),
            Read.of(
                "a.dat",
                "\0\34\0\0" + records.substring(0, 24),
                "records: rdw, copybook: '" + copybook + "'"),
            Read.of("a.txt", "01Köln12\n02Bonn 34\n", "widths: {a: 4, b: 5}"),
            Read.of("a.pdf", Samples.pdf("1\n2"), "pattern: '(?<a>.)'"),
            Read.of("a.zip", Samples.zip(Map.of("a.csv", "a\n1\n".getBytes(UTF_8))), ""),
            Read.of("a.xls", Samples.xls(), "merged_cells: fill"),
            Read.of("a.ods", Samples.ods(), "merged_cells: fill"))) {
      byte[] whole = IOUtils.toByteArray(read.file().open());
      FileFormats formats = read.formats();
      assertThat(read.rows()).isNotEmpty();
      for (int round = 0; round < ROUNDS; round++) {
        try {
          Read.rows(formats.describe(SourceFile.of(read.name(), damaged(whole)), Set.of()));
        } catch (SluiceException e) {
          assertThat(e.getMessage()).startsWith(read.name());
        }
      }
    }
  }

  @Test
  void damagedCopybooks() throws IOException {
    Path copybook = folder.resolve("r.cpy");
    for (int round = 0; round < ROUNDS; round++) {
      Files.write(copybook, damaged(COPYBOOK.getBytes(UTF_8)));
      try {
        Read.of("a.dat", "1abc12 12.5-13.5abcdefgh\n", "copybook: '" + copybook + "'").rows();
      } catch (SluiceException e) {
        assertThat(e.getMessage()).containsAnyOf("a.dat", "r.cpy");
      }
    }
  }

  @Test
  void damagedPathsAndPatterns() {
    for (int round = 0; round < ROUNDS; round++) {
      for (String options :
          List.of(
              "rows: " + damaged("/batch/order/line"),
              "rows: /batch/order/line, fields: {a: %s}"
                  .formatted(damaged("../id[@scheme='GLN']/b[2]/@c")),
              "pattern: " + damaged("(?<a>[^\\]x]{2,30}\\Q(\\E)+(?P<b>\\p{L}*|.{5})"))) {
        try {
          Read.of("a.xml", TreeTest.ORDERS, options).rows();
        } catch (SluiceException e) {
          assertThat(e.getMessage()).as(options).containsAnyOf("a.xml", "m.yaml");
        }
      }
    }
  }

  /** As a string of YAML. */
  private String damaged(String text) {
    return Json.write(new String(damaged(text.getBytes(UTF_8)), UTF_8).replaceAll("[^ -~]", "x"));
  }

  private byte[] damaged(byte[] whole) {
    byte[] bytes =
        Arrays.copyOf(
            whole, random.nextInt(8) == 0 ? 1 + random.nextInt(whole.length) : whole.length);
    for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
      bytes[random.nextInt(bytes.length)] =
          random.nextBoolean() ? (byte) random.nextInt() : whole[random.nextInt(whole.length)];
    }
    return bytes;
  }
}
