package io.sluice.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's limits of formats, but for those that each format's own test has. */
class LimitsTest {
  private static final String ANY_LINE = "pattern: '(?<a>.*)'";

  @Test
  void optionsThatAreTooLarge(@TempDir Path folder) throws IOException {
    assertThat(Read.of("a", "", "widths: {a: 100001}").fault()).containsAnyOf("100000", "100,000");
    assertThat(Read.of("a", "", "pattern: '(?<a>%s)'".formatted("x".repeat(10_000))).fault())
        .contains("too large");
    Path copybook =
        Files.writeString(folder.resolve("r.cpy"), "01 A PIC X." + " ".repeat(4_000_000));
    assertThat(Read.of("a", "x", "copybook: '" + copybook + "'").fault()).contains("4 MB");
  }

  @Test
  void aZipOfTooManyFilesOrBytes() throws IOException {
    Map<String, byte[]> files =
        IntStream.rangeClosed(0, 20_000)
            .boxed()
            .collect(Collectors.toMap(i -> i + ".csv", i -> new byte[0]));
    assertThat(Read.of("a.zip", Samples.zip(files), "").fault()).contains("20,000 files");

    byte[] zip = Samples.zip(Map.of("a.csv", "a\n1\n".getBytes(UTF_8)));
    int unpackedSize = new String(zip, StandardCharsets.ISO_8859_1).indexOf("PK\1\2") + 24;
    ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN).putInt(unpackedSize, 1_000_000_001);
    assertThat(Read.of("a.zip", zip, "").fault()).contains("500 times its size");
  }

  @Test
  void aPdfThatInflates() throws IOException {
    byte[] blanks = new byte[32_000_001];
    assertThat(Read.of("a.pdf", Samples.pdfOf(1, blanks, 2), ANY_LINE).fault())
        .contains("a.pdf", "32 MB");
  }

  @Test
  @Slow
  void aPdfOfTooManyPagesOrTooMuchOnThem() throws IOException {
    assertThat(pdf(20_001, "")).contains("20,000 pages");
    assertThat(pdf(1, "BT (" + "x".repeat(200_001) + ") Tj ET")).contains("200,000 characters");
    assertThat(pdf(1, "n ".repeat(2_000_001))).contains("2,000,000 drawing instructions");
    assertThat(pdf(9, " ".repeat(30_000_000))).contains("200 times its size");
  }

  private static String pdf(int pages, String content) throws IOException {
    return Read.of("a.pdf", Samples.pdfOf(pages, content.getBytes(UTF_8), 1), ANY_LINE).fault();
  }
}
