package io.sluice.core.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileOptionsTest {

  private static Source.File source(String options) {
    String mapping = "steps: [{name: s, target: t, source: {%s}}]".formatted(options);
    return (Source.File) MappingReader.read("m", mapping).loadSteps().get(0).source();
  }

  private static Source.File dated(String pattern) {
    return source("file: a.csv, date_format: \"%s\"".formatted(pattern));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DD/MM/YYYY             | dd/MM/yyyy
          dd/mm/yyyy             | dd/MM/yyyy
          m/d/YY                 | M/d/yy
          YYYYMMDD               | yyyyMMdd
          dd-mmm-yy              | dd-MMM-yy
          yyyy-mm-dd HH:MM:SS    | yyyy-MM-dd HH:mm:ss
          yyyy-MM-dd'T'hh:mm:ss.sss | yyyy-MM-dd'T'HH:mm:ss.SSS
          yyyymmddhhmmss         | yyyyMMddHHmmss
          MM/DD/YYYY hh:mm A     | MM/dd/yyyy hh:mm a
          DD-MON-YYYY HH24:MI:SS | dd-MMM-yyyy HH:mm:ss
          %d.%m.%Y %H:%M         | dd.MM.yyyy HH:mm
          """)
  void aSlipInADatePatternIsRefusedWithTheRightSpelling(String slip, String right) {
    assertThatThrownBy(() -> dated(slip)).hasMessageContainingAll(slip, "Write " + right + " ");
    assertThat(dated(right).dateFormat()).isEqualTo(right);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"yyyyDDD", "YYYY-'W'ww-e", "HH:mm", "HH MM/dd/yyyy", "d 'de' MMMM 'min' H'h'mm y"})
  void anUnusualPatternIsNoSlip(String pattern) {
    assertThat(dated(pattern).dateFormat()).isEqualTo(pattern);
  }

  @Test
  void optionsThatWouldDoNothingAreRefused() {
    assertThatThrownBy(() -> source("file: a.csv, date_format: dd/MM/yyyy, years_from: 1930"))
        .hasMessageContaining("'years_from' needs a 'date_format' with yy");
    assertThatThrownBy(() -> source("file: a.xlsx, quote: none"))
        .hasMessageContaining("'quote' does not apply");
    assertThatThrownBy(() -> source("file: a.csv, hidden_rows: skip"))
        .hasMessageContaining("'hidden_rows' does not apply");
    assertThatThrownBy(() -> source("file: a.csv, escape: x")).hasMessageContaining("backslash");
    assertThatThrownBy(() -> source("file: a.csv, delimiter: \"'\", quote: \"'\""))
        .hasMessageContaining("'delimiter'");
  }
}
