package io.sluice.connectors.files;

import static io.sluice.connectors.files.Load.DATE;
import static io.sluice.connectors.files.Load.INTEGER;
import static io.sluice.connectors.files.Load.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.spi.source.Conventions.Quote;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuotingTest extends FileTestBase {

  private Load typed(String text) {
    return csv(text).as("id", INTEGER).as("v", TEXT);
  }

  @Test
  void quotesAroundFullRowsNeedTheOption() {
    Load load = typed("id\tv\n1\t\"big\n2\tsmall\n\n3\t12\"\n4\tother\n");
    assertThat(load.fault()).contains("a.csv, line 2", "3 lines", "`quote`");

    load.quote = Quote.NONE;
    assertThat(load.rows()).containsExactly("1|\"big", "2|small", "3|12\"", "4|other");
    load.quote = Quote.DOUBLE;
    assertThat(load.rows()).containsExactly("1|big\n2\tsmall\n\n3\t12", "4|other");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,v\r\n1,\"\r\n2,\"\r\n",
        "id,w,v\n1,\"a,b\",\"x\n2,c,y\"\n",
        "id,w,v\n1,\"a,x\n2,c,y\"\n",
        "id,v\n1,\"x\n2,y\nbad,y\n4\n5,y\n6,y\n7,y\n8,y\"\n"
      })
  void soDoDittoMarksOtherQuotedFieldsAndABadRowAmongThem(String text) {
    assertThat(typed(text).fault()).contains("line 2", "`quote`");
  }

  @Test
  void linesThatAreNoRowsOrDoNotFitAreOneValue() {
    assertThat(typed("id,v\n1,\"Dear Kim\nthanks, Lee\"\n2,\"a\n3\"\n").rows())
        .containsExactly("1|Dear Kim\nthanks, Lee", "2|a\n3");
    assertThat(csv("d,v\n13/04/2024,\"x\n14/04/2024,y\"\n").as("d", DATE).fault())
        .contains("`quote`");
  }

  @Test
  void faultsThatNoQuotingWouldMendNameIt() {
    assertThat(typed("id\tv\n1\t\"big\n2\tsmall\n").fault())
        .contains("never closes", "`quote: none`");
    assertThat(typed("id\tv\n1\t\"big\" one\n").rows().get(0)).contains("`quote: none`");
  }

  @Test
  void singleQuotesAndCharactersOfFourBytes() {
    Load load = typed("id,v\n1,'it''s, \"so\"'\n2,\ud83c\udfff\n");
    load.quote = Quote.SINGLE;
    assertThat(load.rows()).containsExactly("1|it's, \"so\"", "2|\ud83c\udfff");
    load.quote = Quote.NONE;
    assertThat(load.rows()).endsWith("2|\ud83c\udfff");
  }

  @Test
  void backslashesEscape() {
    Load load =
        typed(
            """
            id,v
            1,"say \\"hi\\", twice"
            2,a\\,b\\tc\\nd
            3,"C:\\\\dir\\\\"
            4,\\N
            5,two\\\r
            lines
            6,"C:\\dir and ""both\"""
            7,\\"
            8,end\\""");
    load.escapes = true;

    assertThat(load.withLines().rows())
        .containsExactly(
            "2: 1|say \"hi\", twice",
            "3: 2|a,b\tc\nd",
            "4: 3|C:\\dir\\",
            "5: 4|~",
            "6: 5|two\r\nlines",
            "8: 6|C:\\dir and \"both\"",
            "9: 7|\"",
            "10: 8|end\\");
  }

  @Test
  void aRowThatEscapesWouldMendNamesTheOption() {
    String option = "`escape: \"\\\\\"`";

    assertThat(typed("id,v\n1,\"say \\\"hi\\\", twice\"\n2,a\\,b\n3,\"5\\\"\"\n4,\"x\"\n").rows())
        .hasSize(4)
        .filteredOn(row -> row.contains(option))
        .hasSize(3);
    assertThat(typed("id,v\n1,\"5\\\"\"\n").fault()).contains("never closes", option);
    assertThat(typed("id,v\n1,C:\\dir,x\n2,y\n").rows().get(0)).doesNotContain("escape");
  }
}
