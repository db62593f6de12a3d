package io.sluice.connectors.files;

import static io.sluice.connectors.files.Load.DATE;
import static io.sluice.connectors.files.Load.INTEGER;
import static io.sluice.connectors.files.Load.NUMBER;
import static io.sluice.connectors.files.Load.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.database.SqlType;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.StoredValues;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest extends FileTestBase {

  /** A file whose column v has these values, which spaces separate. */
  private Load column(String delimiter, String values, SqlType type) {
    StringBuilder text = new StringBuilder("id" + delimiter + "v\n");
    for (String value : values.split(" ", -1)) {
      text.append("1").append(delimiter).append('"').append(value).append("\"\n");
    }
    return csv(text.toString()).as("v", type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          , | 1.234 2             | 1.234 2
          , | 1,234 2.5           | 1234 2.5
          , | 1,234 1,234,567     | 1234 1234567
          , | 1.234 7,25          | 1234 7.25
          , | 1.5 2.25 3,5        | 1.5 2.25 !3,5
          , | 12.5x n/a 1.234     | !12.5x !n/a 1.234
          ; | 1.234 7,25          | 1234 7.25
          ; | 1.234 7.25          | 1.234 7.25
          ; | 1,234 0,125         | 1.234 0.125
          ; | 1'234.50 -2         | 1234.50 -2
          ; | 1\u202f234,50 (7,25) 3,5- | 1234.50 -7.25 -3.5
          ; | 7,25 8,5 1.5 31.03.2024   | 7.25 8.5 !1.5 !31.03.2024
          """)
  void numbersAreSettledFromTheWholeColumn(String delimiter, String values, String expected) {
    for (boolean surveyFirst : List.of(false, true)) {
      Load load = column(delimiter, values, NUMBER);
      load.surveyFirst = surveyFirst;
      assertThat(load.rows()).containsExactly(expected.split(" ", -1));
      assertThat(load.restarts).isLessThanOrEqualTo(surveyFirst ? 0 : 1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , | 2 1,234       | line 3: '1,234'
          ; | 2 1.234       | line 3: '1.234'
          ; | 1,234         | line 2: '1,234'
          ; | 1.5 2,5       | line 3: '2,5'
          ; | 1.234 1.5 2,5 3,5 | line 4: '2,5'
          """)
  void ambiguousNumbersNameTheOption(String delimiter, String values, String where) {
    assertThat(column(delimiter, values, NUMBER).fault()).contains("a.csv, " + where, "`decimal`");
  }

  @Test
  void oneMistypedCommaDoesNotTurnDecimalsIntoThousands() {
    assertThat(column(",", "1.234 ".repeat(200) + "7,5", NUMBER).fault()).contains("`decimal`");
  }

  @Test
  void otherColumnsAndTheTypeSettleWhatAColumnLeavesOpen() {
    assertThat(csv("a;b\n1.234;7,25\n").as("a", NUMBER).as("b", NUMBER).rows())
        .containsExactly("1234|7.25");
    assertThat(column(",", "1,234 12,000", INTEGER).rows()).containsExactly("1234", "12000");
    assertThat(column(",", "1.234 3", INTEGER).rows()).containsExactly("!1.234", "3");
    assertThat(column(";", "3.000", INTEGER).fault()).contains("`decimal`");
  }

  @Test
  void theDecimalOptionDecides() {
    Load load = column(",", "1.234 1,234 1.5", NUMBER);
    load.decimal = ",";
    assertThat(load.rows()).containsExactly("1234", "1.234", "!1.5");
    load.decimal = ".";
    assertThat(load.rows()).containsExactly("1.234", "1234", "1.5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          03/04/2024 13/04/2024         | 2024-04-03 2024-04-13
          3/4/2024 4/13/2024            | 2024-03-04 2024-04-13
          2024-01-02 03-04-2024 13-04-2024 | 2024-01-02 2024-04-03 2024-04-13
          03.04.2024                    | 2024-04-03
          03.04.2024 03.14.2024         | 2024-03-04 2024-03-14
          03/03/2024                    | 2024-03-03
          2024/04/03 3-Apr-2024 20240403 | 2024-04-03 2024-04-03 2024-04-03
          unknown 2023-02-30 31/02/2024 2024-02-29 | !unknown !2023-02-30 !31/02/2024 2024-02-29
          13/04/2024 14/04/2024 04/15/2024 | 2024-04-13 2024-04-14 !04/15/2024
          """)
  void datesAreSettledFromTheWholeColumn(String values, String expected) {
    assertThat(column(",", values, DATE).rows()).containsExactly(expected.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-01-01 03/04/2024             | line 3: '03/04/2024'
          13/04/2024 04/13/2024             | line 3: '04/13/2024'
          03/04/2024 13/04/2024 14/04/2024 04/15/2024 | line 5: '04/15/2024'
          31.03.24                          | line 2: '31.03.24'
          """)
  void ambiguousDatesNameTheOption(String values, String where) {
    assertThat(column(",", values, DATE).fault()).contains("a.csv, " + where, "`date_format`");
  }

  @Test
  void theLastRowsMaySettleAColumnIfTheyAreOneInFifty() {
    String open = "03/04/2024 ".repeat(4_900);

    assertThat(column(",", open + "04/13/2024 ".repeat(100).strip(), DATE).rows())
        .startsWith("2024-03-04");
    assertThat(column(",", open + "04/13/2024 ".repeat(99).strip(), DATE).fault())
        .contains("under 2%", "'04/13/2024' on line 4902", "`date_format`");
  }

  @Test
  void oneOddValueNeitherConfirmsNorOverturnsDotsUnasked() {
    String dotted = "03.04.2024 ".repeat(60);

    assertThat(column(",", dotted + "13.04.2024", DATE).rows()).startsWith("2024-04-03");
    assertThat(column(",", dotted + "04.13.2024", DATE).fault()).contains("`date_format`");
    assertThat(column(",", "2024-01-01 ".repeat(60) + "13/04/2024", DATE).rows())
        .endsWith("2024-04-13");
  }

  @Test
  void oneOrAThousandIsAskedForUnlessTheFileSettlesIt() {
    SqlType whole = new SqlType(SqlType.Kind.DECIMAL, "decimal(9)", 9, 0, false);

    assertThat(column(",", "300 1.000 25.000", INTEGER).fault())
        .contains("line 3: '1.000'", "`decimal`");
    assertThat(column(",", "1.234", whole).fault()).contains("`decimal`");
    assertThat(column(",", "1.000 ".repeat(60) + "1.5", INTEGER).fault()).contains("`decimal`");
    assertThat(write("a.jsonl", "{\"v\": \"1.000\"}").as("v", INTEGER).fault())
        .contains("`decimal`");

    assertThat(write("a.jsonl", "{\"v\": 1.000}").as("v", INTEGER).rows()).containsExactly("1");
    assertThat(column(",", "1.000 2.000.000", INTEGER).rows()).containsExactly("1000", "2000000");
    assertThat(column(",", "1.000 1234.000", INTEGER).rows()).containsExactly("1", "1234");
    assertThat(csv("n,x\n1.000,2.5\n").as("n", INTEGER).as("x", NUMBER).rows())
        .containsExactly("1|2.5");
    assertThat(csv("n,x\n1.000,\"2,5\"\n").as("n", INTEGER).as("x", NUMBER).rows())
        .containsExactly("1000|2.5");
  }

  @Test
  void wideSignsGoWithWideDigits() {
    assertThat(column(",", "－１２．５", NUMBER).rows()).containsExactly("-12.5");
  }

  @Test
  void twoDigitsStandForAHundredYears() {
    Load load = column(",", "31/01/49 31/01/50 29/02/00 31/01/1885", DATE);
    for (String pattern : List.of("dd/MM/yy", "dd/MM/uu", "d/M/y")) {
      load.dateFormat = pattern;
      assertThat(load.rows())
          .containsExactly("2049-01-31", "1950-01-31", "2000-02-29", "1885-01-31");
    }
    Load compact = column(",", "300131 290131", DATE);
    compact.dateFormat = "yyMMdd";
    compact.yearsFrom = 1930;
    assertThat(compact.rows()).containsExactly("1930-01-31", "2029-01-31");
  }

  @Test
  void rowsThatWereStoredBeforeReadAsTheyDid() {
    assertThat(StoredValues.convert("31/01/85", DATE, "d", "{\"v\":1,\"format\":\"dd/MM/yy\"}"))
        .isEqualTo("2085-01-31");
    assertThat(StoredValues.convert("1.000", INTEGER, "n", null)).isEqualTo("1");
  }

  @Test
  void eachGuessIsListedAndNoOptionIs() {
    Load load =
        csv("Sales\n\nd;n;x\n13/04/2024;7,25;0.5\n").as("d", DATE).as("n", NUMBER).as("x", NUMBER);
    load.rows();
    assertThat(load.notes)
        .containsExactly(
            "a.csv: the separator is ';' (`delimiter`)",
            "a.csv: the header is on line 3 (`skip`)",
            "a.csv: numbers in n have a decimal comma (`decimal`)",
            "a.csv: numbers in x have a decimal point (`decimal`)",
            "a.csv: dates in d have the day first (`date_format`)");

    load.delimiter = ";";
    load.decimal = ",";
    load.dateFormat = "dd/MM/yyyy";
    load.skip = 3;
    load.names = List.of("d", "n", "x");
    load.rows();
    assertThat(load.notes).isEmpty();
  }

  @Test
  void theGuessesAboutAThousandFilesTakeAFewLines() {
    for (int file = 1000; file < 2000; file++) {
      write(
          "in/" + file + ".csv",
          "\n".repeat(file % 50) + "id,d\n1," + (file == 1999 ? "04/13/2024" : "2024-04-13"));
    }
    Load load = new Load(folder, "in/*.csv").as("d", DATE);

    assertThat(load.rows()).hasSize(1000);
    assertThat(load.notes)
        .hasSize(11)
        .contains(
            "in/1000.csv and 999 more files: the separator is ',' (`delimiter`)",
            "in/1008.csv and 839 more files: yet other guesses (`skip`)",
            "in/1999.csv: dates in d have the month first (`date_format`)");
  }

  @Test
  void oneDateFormatServesDatesAndTimestamps() {
    Load load = csv("d,at\n03/04/24,03/04/24 8:30 PM\n30/02/24,2024-04-03T08:30:00\n");
    load.dateFormat = "dd/MM/yy";
    assertThat(load.as("d", DATE).as("at", TIMESTAMP).rows())
        .containsExactly("2024-04-03|2024-04-03 20:30:00", "!30/02/24|2024-04-03 08:30:00");
  }

  @Test
  void aDateFormatIsNeverReadAsSomethingElse() {
    Load load = column(",", "2024-03-04", DATE);
    load.dateFormat = "yyyy-dd-MM";
    assertThat(load.rows()).containsExactly("2024-04-03");
    Load halfDay = column(",", "20240304-0830", TIMESTAMP);
    halfDay.dateFormat = "yyyyMMdd-hhmm";
    assertThat(halfDay.rows()).containsExactly("!20240304-0830");
  }

  @Test
  void standardSpellingsTakeOnePassAndOthersAtMostOneRestart() {
    Load standard = column(",", "1.5 n/a 12.5x 3,5 2.5", NUMBER);
    standard.rows();
    assertThat(standard.restarts).isZero();

    write("in/1.csv", "id;v\n1;2\n2;1.234\n3;7,25\n");
    write("in/2.csv", "id,v\n1,2\n2,\"1,234\"\n3,7.25\n");
    Load mixed = new Load(folder, "in/*.csv").as("v", NUMBER);
    assertThat(mixed.rows()).containsExactly("2", "1234", "7.25", "2", "1234", "7.25");
    assertThat(mixed.restarts).isOne();
  }

  @Test
  void aDateThatReadsTheSameBothWaysSettlesNothingForACorrection() {
    try (TextRows rows = csv("d\n3/3/2025\n").source().open(List.of(new Reading(0, DATE)), true)) {
      rows.next();
      assertThat(rows.converted(0)).isEqualTo("2025-03-03");
      assertThat(StoredValues.convert("3/4/2025", DATE, "d", rows.spellings())).isNull();
    }
  }

  @Test
  void aStoredRowTakesCorrectionsAndNewTypesWithoutGuessing() {
    Load load = csv("Sold On;Amount;note\n13/04/2024;7,25;1.234\n");
    List<Reading> readings = List.of(new Reading(0, DATE), new Reading(1, NUMBER));
    try (TextRows rows = load.source().open(readings, true)) {
      rows.next();
      String spellings = rows.spellings();
      assertThat(StoredValues.convert("03/04/2024", DATE, "sold_on", spellings))
          .isEqualTo("2024-04-03");
      assertThat(StoredValues.convert("2024-03-04", DATE, "Sold On", spellings))
          .isEqualTo("2024-03-04");
      assertThat(StoredValues.convert("12.50", NUMBER, "Amount", spellings)).isEqualTo("12.50");
      assertThat(StoredValues.convert("1.234", NUMBER, "Amount", spellings)).isEqualTo("1234");
      assertThat(StoredValues.convert("1.234", NUMBER, "note", spellings)).isNull();
    }
  }
}
