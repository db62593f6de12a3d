package io.sluice.connectors.files;

import static io.sluice.connectors.files.Load.INTEGER;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.spi.source.Conventions.Rows;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows below the header that are no data. */
class DataRowsTest extends FileTestBase {

  /** A file whose lines are separated by slashes. */
  private Load lines(String text) {
    return csv(text.replace(" / ", "\n") + "\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "code,name\r\na,x\r\ncode,name\r\nb,y\r\n\u001a",
        "code,name\na,x\n\ufeff\"code\",\"name\"\nb,y\u001a\u001a",
        "code,name,\na,x\nCODE, Name,\nb,y\n",
        "code,name\ncode,name\na,x\n\u001a\nb,\"y\"\u001a"
      })
  void aRepeatedHeaderAndALastCtrlZArePassedOver(String text) {
    Load load = csv(text);

    assertThat(load.rows()).containsExactly("a|x", "b|y");
    assertThat(load.notes)
        .anyMatch(note -> note.startsWith("Repeated headers passed over: 1, from a.csv, line"));
  }

  @Test
  void aCtrlZAlsoEndsJsonLinesAndIsTextElsewhere() {
    assertThat(write("a.jsonl", "{\"a\": 1}\n\u001a").rows()).containsExactly("1");
    assertThat(write("a.jsonl", "{\"a\": 1}\n\u001a\r\n").rows()).containsExactly("1");
    assertThat(csv("a,b\n1,x\u001a\n2,y\n").rows()).containsExactly("1|x\u001a", "2|y");
  }

  @Test
  void aRowThatOnlyResemblesTheHeaderIsData() {
    assertThat(lines("code,name / code,x / name,name").rows())
        .containsExactly("code|x", "name|name");
    assertThat(lines("word / Word / word").rows()).containsExactly("Word");
    assertThat(write("a.jsonl", "{\"a\": \"a\"}").rows()).containsExactly("a");
  }

  @Test
  void aHeaderInAnotherOrderWouldSwapTheRowsBelowIt() {
    assertThat(lines("id,code,name / 1,a,x / id,name,code / 2,y,b").fault())
        .contains("line 3", "another order");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "shop,n / a,1 / b,2 / Total,3",
        "shop,n / a,5 / TOTAL:,5",
        "shop;day;n / a;x;1.000,50 / b;y;2,25 / Summe;;1.002,75",
        "shop,day,n,mean / a,x,1,4 / b,y,2,6 / ,Grand Total,3,5",
        "shop,n / a,0.33 / b,0.33 / c,0.33 / Total (3 shops),1.00",
        "shop,unit,n / a,EUR,$4 / b,EUR,$5 / c,EUR,$6 / Total,EUR,$15",
        "shop,day,n / a,x,1 / b,y,2 / Total,,99",
        "shop,n / a,4 / b,5 / c,6 / ,15"
      })
  void aTotalStopsTheReadingUntilTheOptionSaysWhatItIs(String text) {
    Load load = lines(text);
    int last = text.split(" / ", -1).length;
    assertThat(load.fault()).contains("a.csv, line " + last, "`total_rows`");

    load.totalRows = Rows.READ;
    List<String> all = load.rows();
    load.totalRows = Rows.SKIP;
    assertThat(load.rows()).hasSize(last - 2).isEqualTo(all.subList(0, all.size() - 1));
    assertThat(load.notes).contains("Rows of totals passed over: 1, from a.csv, line " + last);
  }

  @Test
  void subtotalsAreTotals() {
    Load load =
        lines("shop,n / a,1 / b,2 / EU Total,3 / c,10 / Total,7 / US Total,17 / Grand Total,20");
    load.totalRows = Rows.SKIP;

    assertThat(load.rows()).containsExactly("a|1", "b|2", "c|10", "Total|7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "firm,n / Shell,10 / BP,25 / Total,22",
        "firm,land,rank,n / Shell,NL,1,10 / BP,UK,2,35 / Total,FR,3,22",
        "firm,n / Total,10 / Total,25 / Shell,35",
        "firm,n / Shell,0 / BP,0 / Total,0",
        "firm,land,n / Shell,NL,1 / Total,,5 / BP,UK,2",
        "item,size,n / Soap,S,1 / Comb,M,2 / Total Care,L,3",
        "year,sex,n / 2024,f,1 / 2024,m,2 / 2024,Total,3",
        "word,kind / a,article / sum,noun",
        "id,n / 1,10 / 2,20 / ,30",
        "id,n / 1,1 / 2,1 / 3,1 / ,3 / 5,1",
        "id,n / 1,1 / ,2 / 3,1 / ,4"
      })
  void ordinaryDataRaisesNoAlarm(String text) {
    assertThat(lines(text).rows()).hasSize(text.split(" / ", -1).length - 1);
  }

  @Test
  void aTotalThatCannotLoadOrIsFilteredStopsNothing() {
    Load load = lines("id,n / 1,1 / 2,2 / Total,3");
    load.conditions = List.of("lower(id) not like 'total%'");
    assertThat(load.rows()).endsWith("Total|3");

    load.conditions = List.of("total > 0");
    assertThat(load.fault()).contains("`total_rows`");
    assertThat(load.as("id", INTEGER).rows()).containsExactly("1", "2", "!Total");
    assertThat(load.notes).anyMatch(note -> note.contains("`total_rows: skip`"));
  }

  @Test
  void aRowOfUnitsIsPartOfTheHeader() {
    Load load = lines("shop,price,mass,n / ,$,[kg/m3],- / a,1.5,2,3");
    assertThat(load.rows()).containsExactly("a|1.5|2|3");
    assertThat(load.notes).contains("a.csv: line 2 gives units, and is no row (`names`)");

    assertThat(lines("unit,alias / kg,kg / g,g").rows()).hasSize(2);
    assertThat(lines("shop,n / -,- / a,1").rows()).hasSize(2);
    assertThat(lines("shop,n / a,kg / b,1").rows()).hasSize(2);
  }
}
