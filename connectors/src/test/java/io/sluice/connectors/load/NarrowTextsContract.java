package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.load.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns of MariaDB and MySQL that lack characters, or count bytes. */
abstract class NarrowTextsContract extends LoadCase {
  @ParameterizedTest
  @CsvSource({"ascii, 127", "latin1, 255", "utf8mb3, 1035"})
  void aFileAndATableGiveTheCharactersThatTheDatabaseKeeps(String characterSet, int kept) {
    List<String> lines = new ArrayList<>(List.of("id,v"));
    IntStream.concat(
            IntStream.concat(IntStream.range(1, 0x300), IntStream.range(0x2000, 0x200b)),
            IntStream.concat(
                IntStream.concat(IntStream.range(0x2010, 0x2110), IntStream.of(0x2122)),
                IntStream.of(0x10000, 0x1f600)))
        .forEach(
            point ->
                lines.add(
                    "%d,\"a%sz\""
                        .formatted(point, Character.toString(point).replace("\"", "\"\""))));
    sluice.csv(lines.toArray(String[]::new));
    sql(
        "create table whole (id int primary key, v varchar(3) collate utf8mb4_bin)",
        "create table t (id int primary key, v varchar(3) character set %s)"
            .formatted(characterSet),
        "create table u like t");
    sluice.define(
        """
        steps:
          - {name: whole, source: {file: a.csv}, target: whole}
          - {name: t, source: {file: a.csv}, target: t}
          - {name: u, source: {table: whole}, target: u}""");

    sluice.run();

    for (String table : List.of("t", "u")) {
      assertRows(
          "select count(*), sum(hex(convert(n.v using utf8mb4)) = hex(w.v)) from %s n join whole w on w.id = n.id"
              .formatted(table),
          kept + "|" + kept);
    }
  }

  @Test
  void bytesAndSpacesCountAsTheyDoInTheDatabase() {
    sql(
        "create table t (id int primary key, b tinytext character set utf8mb4, l tinytext character set latin1, c char(2) character set latin1)");
    String most = "é".repeat(127) + "a";
    sluice.csv(
        "id,b,l,c",
        "1,%s,%s,\"é   \"".formatted(most, "é".repeat(255)),
        "2,%sa,,".formatted(most),
        "3,,%s,".formatted("é".repeat(256)),
        "4,,,\"é é \"",
        "5,\"%s\",,".formatted(" ".repeat(256)));
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=5 inserted=1 rejected=4");
    assertRows("select length(b), length(l), c from t", "255|255|é");
    assertErrors(
        "2,%sa,~,~ type".formatted(most),
        "3,~,%s,~ type".formatted("é".repeat(256)),
        "4,~,~,é é  type",
        "5,%s,~,~ type".formatted(" ".repeat(256)));
  }

  @Test
  void aMendedTextIsTestedAgainAndKeysKeepTheirCollation() {
    sql(
        "create table t (code varchar(5) collate latin1_swedish_ci primary key, v text character set latin1)",
        "insert into t values ('x', 'é'), ('y', 'é')");
    sluice.csv("code,v", "X,É", "y,é", "n,ж", "ж,€");
    sluice.step(UPSERT);

    assertStep(sluice.run(), "warning read=4 updated=1 unchanged=1 rejected=2");
    assertErrors("n,ж type", "ж,€ type");

    sluice.fix("code=n", "v=я");
    sluice.fix("v=€", "code=ž");
    assertStep(sluice.replay(), "warning recycled=2 inserted=1 rejected=1");
    assertErrors("n,я type");
    assertRows("select lower(code), v from t where code <> 'y' order by hex(code)", "x|É", "ž|€");
  }

  @Test
  void aColumnOfNoLengthTakesNoText() {
    sql("create table t (id int primary key, flag char(0) character set latin1)");
    sluice.csv("id,flag", "1,", "2,a", "3,ж");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
    assertErrors("2,a type", "3,ж type");
  }

  @ParameterizedTest
  @CsvSource({"120, char(40), latin1", "61, char(255), utf8mb3", "61, char(255), utf8mb4"})
  void paddedTextsFitTheStagingAndAreNoChange(int columns, String type, String characterSet) {
    List<String> names = IntStream.range(0, columns).mapToObj(i -> "c" + i).toList();
    sql(
        "create table t (id int primary key, %s) character set %s"
            .formatted(String.join(" " + type + ", ", names) + " " + type, characterSet));
    sluice.csv(
        "id," + String.join(",", names), "1" + ",\"%-40s\"".formatted("abc").repeat(columns));
    sluice.step(UPSERT);

    assertStep(sluice.run(), "success read=1 inserted=1");
    assertStep(sluice.run(), "success read=1 unchanged=1");
  }

  @Test
  void aFilesRowsAreNotCopiedASecondTime() {
    sql("create table t (id int primary key, a text, b varchar(9) character set latin1)");
    sluice.csv("id,a,b", "1,a,b");
    sluice.step(FILE_TO_T);
    sluice.before(
        Phase.APPLY,
        () ->
            assertRows(
                """
                select sum(table_name like '%input'), sum(table_name like '%mapped')
                from information_schema.tables where table_schema = concat(database(), '_sluice')""",
                "1|0"));

    assertStep(sluice.run(), "success read=1 inserted=1");
    assertThat(sluice.phases()).contains(Phase.APPLY);
  }
}
