package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An old row never overwrites a newer one, whenever its key became known. */
abstract class LateKeysContract extends LoadCase {
  private static final String SMALL = "create table t (id int primary key, n int check (n < 10))";

  @Test
  void aMendedKeyIsSupersededByWhateverBroughtItSince() {
    sql(SMALL, "insert into t values (2, 0), (3, 0), (4, 0), (7, 0)");
    sluice.step(UPSERT + ", delete_when: \"n = '-1'\", filter: \"n <> '-2'\"");
    sluice.csv(
        "id,n", "8,2", "1x,1", "2x,1", "3x,1", "4x,1", "5x,1", "6x,1", "7x,1", "8x,1", "6,2");
    sluice.run();
    sluice.csv("id,n", "1,2", "2,2", "3,0", "4,-1", "5,77", "7,-2");
    sluice.run();
    IntStream.rangeClosed(1, 8).forEach(id -> sluice.fix("id=" + id + "x", "id=" + id));

    assertStep(sluice.replay(), "warning recycled=9 updated=2 rejected=1 superseded=6");
    assertRows("select * from t order by id", "1|2", "2|2", "3|0", "6|2", "7|1", "8|1");
    sluice.discard("id=5");
    sluice.csv("id,n", "1,2");
    sluice.run();
    assertRows("select count(*) from " + work("brought_keys"), "0");
  }

  @Test
  void aKeyThatIsTakenBackIsForgottenThoughADryRunHasSeenIt() {
    sql(SMALL);
    sluice.step(UPSERT);
    sluice.csv("id,n", "1,77");
    sluice.run();
    List<Long> row = List.of(sluice.errors().get(0).id());
    sluice.fix("id=1", "id=2");
    sluice.csv("id,n", "2,2");
    sluice.dryRun();
    sluice.editor().undoLast(row);

    sluice.run();
    assertThat(sluice.errors()).extracting(error -> error.values().get("id")).containsExactly("1");
    sluice.discard("id=1");
    sluice.run();
    assertThatThrownBy(() -> sluice.editor().undoLast(row))
        .hasMessageContaining("has worked on step");
  }

  @Test
  void aRowThatALookupCompletesLateIsOlderThanOneOfAnotherCode() {
    sql(SMALL, "create table d (code varchar(9), id int)", "insert into d values ('A', 1)");
    sluice.step(UPSERT + ", lookups: {d: {table: d, match: {code: code}}}, columns: {id: d.id}");
    sluice.csv("code,n", "old,1", "X,1", "Z,1", "Z,2");
    sluice.run();
    sluice.csv("code,n", "A,2", "Y,2");
    sluice.run();
    sql("insert into d values ('old', 1), ('X', 2), ('Y', 2), ('Z', 3)");

    assertStep(sluice.replay(), "warning recycled=5 inserted=1 rejected=2 superseded=2");
    assertRows("select * from t order by id", "1|2", "2|2");
    assertErrors("Z,1 unique", "Z,2 unique");
  }

  @Test
  void aLargeLoadNotesItsKeysOnlyWhileARowHasNoneAndOtherwiseAStewardDecides() {
    sql(SMALL);
    sluice.step(UPSERT);
    sluice.csv("id,n", "-1,77");
    sluice.run();
    writeManyRows();
    sluice.run();
    assertRows("select count(*) from " + work("brought_keys"), "1");
    sluice.fix("id=-1", "id=1", "n=1");

    assertStep(sluice.replay(), "warning recycled=1 rejected=1");
    assertThat(sluice.errors().get(0).reasons().get(0).message()).contains("may be newer");
    sluice.fix("id=1", "n=1");
    assertStep(sluice.replay(), "success recycled=1 updated=1");

    writeManyRows("x,1");
    sluice.run();
    assertRows("select count(*) from " + work("brought_keys"), "1");
    writeManyRows();
    sluice.run();
    sluice.fix("id=x", "id=7");
    assertStep(sluice.replay(), "success recycled=1 superseded=1");
  }

  @Test
  void aLaterValidRowSupersedesAMalformedOneUnderDuplicatesLast() {
    sql(SMALL);
    sluice.step(UPSERT + ", duplicates: last");
    sluice.csv("id,n", "1,1,1", "1,2", "2,2", "2,3,3", "3,1,1", "3,77");

    assertStep(sluice.run(), "warning read=6 inserted=2 rejected=3 superseded=1");
    assertErrors("2,3 malformed", "3,1 malformed", "3,77 check");
  }

  private void writeManyRows(String... first) {
    Stream<String> many = IntStream.rangeClosed(1, 10_001).mapToObj(id -> id + ",2");
    sluice.csv(
        Stream.of(Stream.of("id,n"), Stream.of(first), many)
            .flatMap(lines -> lines)
            .toArray(String[]::new));
  }
}
