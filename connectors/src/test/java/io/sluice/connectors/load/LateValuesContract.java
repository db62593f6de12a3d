package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.database.Column;
import io.sluice.core.database.TableName;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.load.Phase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Staging gets a column for bad values and the like only once a row needs it. */
abstract class LateValuesContract extends LoadCase {
  private static final int ROWS = 9_000;

  @Test
  void aCleanFileIsStagedWithItsValuesAndOriginAlone() {
    sql("create table t (id int primary key, n int)");
    sluice.csv("id,n", "1,2");
    sluice.step(FILE_TO_T);
    List<String> staged = new ArrayList<>();
    sluice.before(Phase.CHECK, () -> staged.addAll(stagedColumns()));

    assertStep(sluice.run(), "success read=1 inserted=1");
    assertThat(staged).containsExactly("sl_row", "sl_line", "sl_file", "sl_v0", "sl_v1");
  }

  @Test
  void whatFirstGoesWrongLateInAFileIsKeptAndCanBeFixed() {
    sql("create table t (id int primary key, a int, b int, c int, d int, e int check (e < 7))");
    List<String> lines = new ArrayList<>(List.of("id,a,b,c,d,e"));
    IntStream.rangeClosed(1, ROWS).forEach(id -> lines.add(id + ",1,2,3,4,5"));
    lines.set(100, "100,1,2,3,4,007");
    lines.set(8_200, "8200,1,2,3,four,5");
    lines.set(8_300, "8300,1,2,3,4,5,6");
    lines.set(8_400, "8400,one,2,3,4,5");
    lines.set(8_500, "8500,1,two,3,4,5");
    lines.set(ROWS, "9000,1,2,three,4,5");
    sluice.csv(lines.toArray(String[]::new));
    sluice.step(UPSERT);

    assertStep(sluice.run(), "warning read=9000 inserted=8994 rejected=6");
    assertThat(sluice.errors())
        .extracting(ErrorRow::line)
        .containsExactly(101L, 8_201L, 8_301L, 8_401L, 8_501L, 9_001L);
    assertThat(sluice.errors().stream().map(LoadCase::describe))
        .contains(
            "100,1,2,3,4,007 check",
            "8200,1,2,3,four,5 type",
            "8400,one,2,3,4,5 type",
            "8500,1,two,3,4,5 type",
            "9000,1,2,three,4,5 type");
    assertRows(
        "select count(*) from t where a = 1 and b = 2 and c = 3 and d = 4 and e = 5", "8994");

    sluice.fix("id=8200", "d=40");
    assertStep(sluice.run(), "warning read=9000 inserted=1 unchanged=8994 rejected=5");
    assertRows("select * from t where id = 8200", "8200|1|2|3|40|5");
  }

  @Test
  void aTableOfManyLongTextsTakesMoreColumns() {
    List<String> names = IntStream.range(0, 80).mapToObj(i -> "c" + i).toList();
    sql(
        names.stream()
            .collect(
                Collectors.joining(
                    " varchar(190), ", "create table t (id int primary key, ", " varchar(190))")));
    List<String> lines = new ArrayList<>(List.of("id," + String.join(",", names)));
    IntStream.rangeClosed(1, 400).forEach(id -> lines.add(id + ",x".repeat(names.size())));
    lines.add("late" + ",x ".repeat(names.size()));
    sluice.csv(lines.toArray(String[]::new));
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=401 inserted=400 rejected=1");
    assertThat(sluice.errors().get(0).values()).containsEntry("id", "late");
  }

  @Test
  void oneColumnAfterAnotherGoesWrongFarApart() {
    int columns = 7;
    int apart = 600;
    List<String> names = IntStream.range(0, columns).mapToObj(i -> "c" + i).toList();
    sql(
        "create table t (id int primary key, note text, %s int)"
            .formatted(String.join(" int, ", names)));
    List<String> lines = new ArrayList<>(List.of("id,note," + String.join(",", names)));
    for (int id = 0; id < columns * apart; id++) {
      List<String> values = new ArrayList<>(Collections.nCopies(columns, "1"));
      if (id % apart == apart - 1) {
        values.set(id / apart, "bad" + id / apart);
      }
      // So long that each bad value is alone among the rows that wait for a change of the table.
      lines.add(id + "," + "x".repeat(2_000) + "," + String.join(",", values));
    }
    sluice.csv(lines.toArray(String[]::new));
    sluice.step(FILE_TO_T);
    List<String> staged = new ArrayList<>();
    sluice.before(Phase.CHECK, () -> staged.addAll(stagedColumns()));

    assertStep(sluice.run(), "warning read=4200 inserted=4193 rejected=7");
    assertThat(staged).as("the last change adds what no row needs").contains("sl_malformed");
    List<ErrorRow> errors = sluice.errors();
    for (int i = 0; i < columns; i++) {
      assertThat(errors.get(i).values()).containsEntry("c" + i, "bad" + i);
    }
  }

  private List<String> stagedColumns() {
    return sluice
        .project()
        .database("dw")
        .read(
            session -> {
              TableName input =
                  session.dialect().workspace().tablesStartingWith(session, "i$_").stream()
                      .filter(table -> table.name().endsWith("_input"))
                      .findFirst()
                      .orElseThrow();
              String query = "select * from " + session.dialect().syntax().table(input);
              return session.dialect().catalog().describe(session, query).stream()
                  .map(Column::name)
                  .toList();
            });
  }
}
