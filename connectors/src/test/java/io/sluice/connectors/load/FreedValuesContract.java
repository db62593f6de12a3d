package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A row is judged against the target as the load will leave it. */
abstract class FreedValuesContract extends LoadCase {
  private static final String DESKS =
      "create table t (id int primary key, desk int unique, n int check (n < 10))";
  private static final String SEATED =
      "insert into t values (1, 10, 0), (2, 20, 0), (3, 30, 0), (4, 40, 0)";

  @Test
  void takesWhatAChainOfUpdatesFrees() {
    sql(DESKS, SEATED);
    for (String recovery : List.of("restart", "resume, commit_every: 1")) {
      sql("delete from t", SEATED);
      sluice.csv("id,desk,n", "5,10,0", "1,20,0", "3,40,0", "2,30,0", "4,,0");
      sluice.step(UPSERT + ", recovery: {strategy: " + recovery + "}");

      assertStep(sluice.run(), "success read=5 inserted=1 updated=4");
      assertRows("select id, desk from t order by id", "1|20", "2|30", "3|40", "4|~", "5|10");
    }
  }

  @Test
  void rejectsTheTakersWithTheRowThatWouldFreeTheValue() {
    sql(DESKS, SEATED);
    sluice.csv("id,desk,n", "5,10,0", "1,20,0", "2,21,77", "6,30,0", "3,40,0");
    sluice.step(UPSERT + ", delete_missing: true, errors: {max: 3}");

    assertStep(sluice.run(), "warning read=5 inserted=1 updated=1 rejected=3 cleared=1");
    assertErrors("5,10,0 unique", "1,20,0 unique", "2,21,77 check");
    sluice.fix("id=2", "n=7");
    assertStep(sluice.replay(), "success recycled=3 inserted=1 updated=2");
    assertRows("select id, desk from t order by id", "1|20", "2|21", "3|40", "5|10", "6|30");
  }

  @Test
  void swapsOnlyWhereTheDatabaseDoesNotMind() {
    sql(DESKS, "insert into t values (1, 10, 1), (2, 20, 2), (3, 30, 3), (4, 40, 4)");
    sluice.csv("id,desk,n", "1,20,1", "2,10,2", "3,30,4", "4,40,3");
    sluice.step(UPSERT + ", checks: [{name: one_n, unique: [n]}]");

    assertStep(sluice.run(), "warning read=4 updated=2 rejected=2");
    assertThat(sluice.errors().get(0).reasons().get(0).message()).contains("deferrable");
    assertRows("select * from t order by id", "1|10|1", "2|20|2", "3|30|4", "4|40|3");
  }
}
