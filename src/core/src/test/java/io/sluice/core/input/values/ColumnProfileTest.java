package io.sluice.core.input.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.database.SqlType;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.SourceFile;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnProfileTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      textBlock =
          """
          0|1 > INTEGER
          -5| |9223372036854775807 > INTEGER
          1|9223372036854775808 > DECIMAL
          1|2.50|1.5e-7 > DECIMAL
          1,234.50|(3.00) > DECIMAL
          1 234,50|7 > DECIMAL
          1|007 > TEXT
          1|+49 > TEXT
          1|2E3 > TEXT
          1|1.23457E+15 > TEXT
          555 123 456 > TEXT
          192.168.100.200 > TEXT
          1,5|2.5 > TEXT
          1,234|5,678 > TEXT
          20240229 > INTEGER
          2024-02-29|0001-01-01 > DATE
          13/04/2024|01/02/2024 > DATE
          01/02/2024|03/04/2024 > TEXT
          10.11.12 > TEXT
          1234-5-6 > TEXT
          2023-02-29 > TEXT
          2024-02-29|2024-03-01T08:00 > TIMESTAMP
          2024-03-01T08:00Z|2024-03-01T08:00+02:00 > TIMESTAMP_WITH_ZONE
          2024-03-01T08:00Z|2024-03-01T08:00 > TEXT
          2024-03-01 08:00:00.1234567 > TEXT
          08:30|23:59:59 > TIME
          2:10 > TEXT
          true|FALSE > BOOLEAN
          NO|no > TEXT
          | > TEXT
          """)
  void takesTheTypeThatLosesNothing(String values, SqlType.Kind kind) {
    assertThat(profile(Stream.of(values.split("\\|", -1))).type().kind()).isEqualTo(kind);
  }

  @Test
  void saysWhyAColumnIsText() {
    assertThat(profile(Stream.of("1", "2", "3", "x", "-")).nearMiss())
        .contains("integer, but for 2 rows (first on line 4)");
    assertThat(profile(Stream.of("01/02/2024")).nearMiss().orElseThrow()).contains("date_format");
    assertThat(profile(Stream.of("a", "b", "1")).nearMiss()).isEmpty();
  }

  @Test
  void findsAKeyAmongMoreValuesThanItCanKeep() {
    assertThat(profile(IntStream.range(0, 20_000).mapToObj(i -> "k" + i)).isLikelyKey()).isTrue();
    assertThat(profile(IntStream.range(0, 20_000).mapToObj(i -> "k" + i % 19_000)).isLikelyKey())
        .isFalse();
    assertThat(profile(Stream.of("a", "", "b")).isLikelyKey()).isFalse();
  }

  private static ColumnProfile profile(Stream<String> values) {
    ColumnProfile profile = new ColumnProfile("c", 300);
    FileColumn column =
        new FileColumn(
            profile,
            SourceFile.of("a.csv", new byte[0]),
            Habit.DECIMAL_POINT,
            ColumnSpelling.STANDARD,
            null);
    values.forEach(value -> column.add(value, FileColumn.Form.TEXT, profile.rows() + 1));
    column.settle(Set.of());
    return profile;
  }
}
