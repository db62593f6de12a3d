package io.sluice.connectors.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LinesTest {
  private static final String WIDTHS = "widths: {id: 2, name: 5, qty: 2}";
  private static final String PATTERN = "pattern: '(?<id>\\d+) (?P<name>\\pL+)( (?<rest>.*))?'";

  @Test
  void widthsCountCharactersUnlessAllLinesAreFilledToBytes() {
    assertThat(
            Read.of("a", "title\n01Kö😀n  7\r\n\n 2Bo\n03Bonn 12x\n04\tBonn", WIDTHS + ", skip: 1")
                .rows())
        .containsExactly(
            "2: 01|Kö😀n|7",
            "4: 2|Bo|~",
            "5: !the line goes on after the 9 characters of `widths`: 03Bonn 12x",
            "6: !the line has a tab, whose width is unknown: 04\tBonn");
    assertThat(Read.of("a", "01Köln12\n02Bonn 34\n", WIDTHS).values())
        .containsExactly("01|Köln|12", "02|Bonn|34");
    assertThat(Read.of("a", "", "widths: {id: 0}").fault()).contains("'id' must be a whole number");
  }

  @Test
  void aFileThatIsCutOffInItsLastFieldGivesNoShortenedValue() {
    assertThat(Read.of("a", "01Bonn 12\n02Bonn 34\n03Bonn 5", WIDTHS).values())
        .endsWith("!the line is shorter than all others: 03Bonn 5");
    assertThat(Read.of("a", "01Bonn 12\n02Bonn 3\n03Bonn 5", WIDTHS).values())
        .endsWith("03|Bonn|5");
  }

  @Test
  void anyValuesComeBackHoweverTheyArePadded() {
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      int[] widths = random.ints(1 + random.nextInt(5), 4, 9).toArray();
      boolean inBytes = random.nextBoolean();
      String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
      StringBuilder text = new StringBuilder();
      List<String> expected = new ArrayList<>();
      for (int row = 0; row < 3; row++) {
        StringJoiner values = new StringJoiner("|");
        for (int width : widths) {
          String value = List.of("7", "ö", "😀", "a b", "\"x,", "€1").get(random.nextInt(6));
          int spare =
              width
                  - (inBytes
                      ? value.getBytes(UTF_8).length
                      : value.codePointCount(0, value.length()));
          int before = random.nextInt(spare + 1);
          text.append(" ".repeat(before)).append(value).append(" ".repeat(spare - before));
          values.add(value);
        }
        text.append(lineEnd);
        expected.add(values.toString());
      }
      String option =
          IntStream.range(0, widths.length)
              .mapToObj(i -> "c" + i + ": " + widths[i])
              .collect(Collectors.joining(", ", "widths: {", "}"));
      assertThat(Read.of("a", text.toString(), option).values()).as("%s", text).isEqualTo(expected);
    }
  }

  @Test
  void aPatternMustMatchTheWholeLine() {
    assertThat(Read.of("a.csv", "1 Köln\n  2 Bo \nx 3 Bo\n", PATTERN).rows())
        .containsExactly(
            "1: 1|Köln|~", "2: 2|Bo|~", "3: !the line does not match the pattern: x 3 Bo");
    assertThat(Read.of("a", "", "pattern: '\\d+'").fault()).contains("no named group");
    assertThat(Read.of("a", "", "pattern: '(?<a>x)\\1'").fault()).contains("RE2");
    assertThat(Read.of("a", "", "pattern: '(?<a>((x{999}){999}){999})'").fault())
        .contains("too large");
  }

  @Test
  void aRecordMayHaveSeveralLines() {
    String log = "lost\n1 a b\n at c\n# note\n at d\n2 e\n";
    assertThat(Read.of("a", log, PATTERN + ", record_start: '\\d', ignore: '^#'").rows())
        .containsExactly(
            "1: !the line does not match the pattern: lost", "2: 1|a|b\n at c\n at d", "6: 2|e|~");
  }

  @Test
  @Timeout(30)
  void aPatternThatWouldBacktrackForEverEnds() {
    assertThat(Read.of("a", "a".repeat(5_000), "pattern: '(?<a>(a+)+\\w*\\w*\\w*)b'").rows().get(0))
        .contains("does not match");
  }

  @Test
  void aPdfGivesItsLinesFromTheTop() throws IOException {
    byte[] pdf = Samples.pdf("Page 1\n1 Köln\n2 Bonn", "", "Page 3\nsum");
    assertThat(Read.of("a.pdf", pdf, PATTERN + ", ignore: ^Page").rows())
        .containsExactly(
            "2: 1|Köln|~", "3: 2|Bonn|~", "5: !the line on page 3 does not match the pattern: sum");
    assertThat(Read.of("a.pdf", Samples.pdf(""), PATTERN).fault()).contains("no text");
    assertThat(Read.of("a.pdf", Arrays.copyOf(pdf, pdf.length - 30), PATTERN).fault())
        .contains("cut off");
    assertThat(Read.of("a.pdf", pdf, WIDTHS).fault()).contains("`pattern`");
    assertThat(Read.of("a.pdf", pdf, "").fault()).contains("'pattern' is missing");
  }
}
