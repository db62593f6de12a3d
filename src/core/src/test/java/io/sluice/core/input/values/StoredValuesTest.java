package io.sluice.core.input.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredValuesTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BOOLEAN | 0 | 0 | ' Yes'   | true
          BOOLEAN | 0 | 0 | FALSCH   | false
          BOOLEAN | 0 | 0 | 2        |
          INTEGER | 32 | 0 | +007    | 7
          INTEGER | 32 | 0 | -0.0    | 0
          INTEGER | 32 | 0 | 1.5     |
          INTEGER | 32 | 0 | 1.5E3   | 1500
          INTEGER | 32 | 0 | \u22125 | -5
          INTEGER | 32 | 0 | 1,234   |
          INTEGER | 32 | 0 | 12,34,567 | 1234567
          INTEGER | 32 | 0 | 1,23,4  |
          INTEGER | 64 | 0 | 1.23457E+15 |
          INTEGER | 64 | 0 | 1.2E+03 | 1200
          INTEGER | 64 | 0 | 1.5e+15 | 1500000000000000
          INTEGER | 32 | 0 | 0x10    |
          INTEGER | 32 | 0 | -       |
          DECIMAL | 4 | 2 | 99.995   |
          DECIMAL | 4 | 2 | -0.004   | 0.00
          DECIMAL | 2 | 2 | .5       | 0.50
          DECIMAL | 0 | 0 | 1.5e-7   | 0.00000015
          DECIMAL | 0 | 0 | 1e999999999 |
          DECIMAL | 0 | 0 | NaN      |
          DECIMAL | 3 | -2 | 1250    | 1300
          DECIMAL | 9 | 2 | 12%      |
          FLOAT | 64 | 0 | 1.5E+10   | 1.5e10
          FLOAT | 64 | 0 | 1e999     |
          FLOAT | 64 | 0 | Infinity  |
          FLOAT | 64 | 0 | 1d        |
          FLOAT | 32 | 0 | 1e-50     |
          FLOAT | 32 | 0 | 1e39      |
          FLOAT | 32 | 0 | 3.4028235e+38 | 3.4028234e38
          TEXT | 2 | 0 | 'ab   '     | ab
          TEXT | 2 | 0 | abc         |
          TEXT | 2 | 0 | \ud83d\ude00\ud83d\ude00 | \ud83d\ude00\ud83d\ude00
          DATE | 0 | 0 | 2024-02-29 00:00:00 | 2024-02-29
          DATE | 0 | 0 | 2024-02-29 08:00:00 |
          DATE | 0 | 0 | 2023-02-29  |
          DATE | 0 | 0 | 0000-01-01  |
          DATE | 0 | 0 | 2024-00-10  |
          DATE | 0 | 0 | 10000-01-01 |
          DATE | 0 | 0 | 0044-03-15 BC |
          DATE | 0 | 0 | 03/04/2024  |
          DATE | 0 | 0 | 45382       |
          DATE | 0 | 0 | Sunday, March 31st, 2024 | 2024-03-31
          DATE | 0 | 0 | 31. März 2024 | 2024-03-31
          DATE | 0 | 0 | 1er févr. 2024 | 2024-02-01
          TIME | 0 | 6 | 8:30        | 08:30:00
          TIME | 0 | 6 | 12:05 am    | 00:05:00
          TIME | 0 | 6 | 25:00:00    |
          TIMESTAMP | 0 | 6 | 2024-02-29 | 2024-02-29 00:00:00
          TIMESTAMP | 0 | 6 | 2024-02-29T08:30:00,5 | 2024-02-29 08:30:00.500
          TIMESTAMP | 0 | 6 | 2024-02-29 08:30:00+00 | 2024-02-29 08:30:00
          TIMESTAMP | 0 | 6 | 2024-02-29 08:30:00 EST |
          TIMESTAMP_WITH_ZONE | 0 | 6 | 2024-03-01T00:30+0530 | 2024-02-29 19:00:00+00
          TIMESTAMP_WITH_ZONE | 0 | 6 | 20240229T083000Z | 2024-02-29 08:30:00+00
          TIMESTAMP_WITH_ZONE | 0 | 6 | 2024-02-29 08:30 | 2024-02-29 08:30:00+00
          TIMESTAMP_WITH_ZONE | 0 | 6 | 9999-12-31 23:00-05 |
          BINARY | 2 | 0 | 0x00FF    | \\x00ff
          BINARY | 1 | 0 | \\x00ff   |
          BINARY | 0 | 0 | \\x0      |
          """)
  void convertsOrGivesNull(Kind kind, int size, int scale, String text, String expected) {
    assertThat(StoredValues.convert(text, new SqlType(kind, "t", size, scale, false)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "BOOLEAN, true",
    "INTEGER, -12",
    "DECIMAL, -0.50",
    "FLOAT, 1.5",
    "TEXT, a",
    "DATE, 2024-02-29",
    "TIME, 08:30:00.123456789",
    "TIMESTAMP, 2024-03-10 02:30:00.000601",
    "TIMESTAMP_WITH_ZONE, 2024-03-10 02:30:00+00",
    "BINARY, \\x00ff"
  })
  void canonicalTextIsReturnedItself(Kind kind, String text) {
    assertThat(StoredValues.convert(text, SqlType.of(kind, "t"))).isSameAs(text);
  }

  @Test
  void textThatADatabaseCannotStoreDoesNotConvert() {
    SqlType text = SqlType.of(Kind.TEXT, "text");
    assertThat(StoredValues.convert("a\0", text)).isNull();
    assertThat(StoredValues.convert("a" + Character.MIN_SURROGATE, text)).isNull();
  }

  @Test
  void spellingsStoredByTheFirstVersionStayReadable() {
    String stored = "{\"v\":1,\"marks\":{\"n\":\"COMMA\"},\"orders\":{\"d\":\"MONTH_FIRST\"}}";
    SqlType date = SqlType.of(Kind.DATE, "date");
    assertThat(StoredValues.convert("1.234", SqlType.of(Kind.DECIMAL, "numeric"), "N", stored))
        .isEqualTo("1234");
    assertThat(StoredValues.convert("3/4/2024", date, "d", stored)).isEqualTo("2024-03-04");
    assertThatThrownBy(() -> StoredValues.convert("x", date, "d", "{\"v\":2}"))
        .hasMessageContaining("newer Sluice");
  }

  @Test
  void decimalsRoundAndFitAsBigDecimalDoes() {
    Random random = new Random(3);
    for (int round = 0; round < 20_000; round++) {
      BigDecimal value = BigDecimal.valueOf(random.nextInt(20_001) - 10_000, random.nextInt(6));
      int size = 1 + random.nextInt(6);
      int scale = random.nextInt(size + 1);
      BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
      SqlType type = new SqlType(Kind.DECIMAL, "numeric", size, scale, false);
      assertThat(StoredValues.convert(value.toPlainString(), type))
          .as("%s as %s", value, type)
          .isEqualTo(rounded.precision() <= size ? rounded.toPlainString() : null);
    }
  }

  @Test
  void integersFitUpToTheirBoundsExactly() {
    for (int bits : List.of(8, 16, 24, 32, 64, 128)) {
      for (boolean unsigned : List.of(false, true)) {
        SqlType type = new SqlType(Kind.INTEGER, "int", bits, 0, unsigned);
        BigInteger above = BigInteger.TWO.pow(unsigned ? bits : bits - 1);
        BigInteger least = unsigned ? BigInteger.ZERO : above.negate();
        String most = above.subtract(BigInteger.ONE).toString();
        assertThat(StoredValues.convert(most, type)).isEqualTo(most);
        assertThat(StoredValues.convert(least.toString(), type)).isEqualTo(least.toString());
        assertThat(StoredValues.convert(above.toString(), type)).isNull();
        assertThat(StoredValues.convert(least.subtract(BigInteger.ONE).toString(), type)).isNull();
      }
    }
  }

  @Test
  void anyTextGivesNullOrATextThatConvertsToItself() {
    String[] pieces =
        "0 1 12 999 2024 2024-02-29 08:30 - + . , : / e E T Z ( ) ' Mar pm \\x \u00a0 \u0663"
            .split(" ", -1);
    Random random = new Random(4);
    int converted = 0;
    for (int round = 0; round < 30_000; round++) {
      StringBuilder text = new StringBuilder();
      for (int i = random.nextInt(7); i >= 0; i--) {
        text.append(pieces[random.nextInt(pieces.length)]);
      }
      for (Kind kind : Kind.values()) {
        SqlType type = new SqlType(kind, "t", 32, kind == Kind.DECIMAL ? 2 : 0, false);
        String value = StoredValues.convert(text.toString(), type);
        if (value != null && kind != Kind.TEXT && kind != Kind.OTHER) {
          converted++;
          assertThat(StoredValues.convert(value, type)).as("%s", text).isEqualTo(value);
        }
      }
    }
    assertThat(converted).isGreaterThan(3_000);
  }
}
