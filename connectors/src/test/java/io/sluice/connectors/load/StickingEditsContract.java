package io.sluice.connectors.load;

import org.junit.jupiter.api.Test;

/** A fix or a discard applies to the same row when it comes again. */
abstract class StickingEditsContract extends LoadCase {
  private static final String SMALL = "create table t (id int primary key, n int check (n < 10))";

  @Test
  void onlyTheColumnsThatTheStepUsesTellRowsApart() {
    sql(
        SMALL,
        "create table src (id int, n int, op char(1), seen date)",
        "insert into src values (1, 77, 'é', '2024-01-01'), (2, 88, 'a', '2024-01-01'), (3, 99, 'a', '2024-01-01')");
    sluice.step(
        "source: {table: src}, target: t, strategy: incremental_update, filter: \"op <> 'F'\"");
    sluice.run();
    sluice.fix("id=1", "n=7");
    sluice.discard("id=2");
    sluice.discard("id=3");
    sql("update src set seen = '2024-01-02'", "update src set op = 'b' where id = 3");

    assertStep(sluice.run(), "warning read=3 filtered=1 inserted=1 rejected=1");
    assertRows("select * from t", "1|7");
    assertErrors("3,99,b,2024-01-02 check");

    sluice.fix("id=3", "n=66");
    sql("update src set seen = '2024-01-03'");
    sluice.run();
    assertErrors("3,66,b,2024-01-03 check");
  }

  @Test
  void aDiscardedRowLoadsOnceItIsValidAndHoldsNothingBackUntilThen() {
    sql(
        "create table p (id int primary key)",
        "insert into p values (1)",
        "create table t (id int primary key, p int, foreign key (p) references p (id))");
    sluice.step(UPSERT + ", errors: {semantic_key: auto}");
    sluice.csv("id,p", "1,2", "1,1", "2,2");
    sluice.run();
    sluice.discard("p=2");
    sluice.replay();

    assertStep(sluice.run(), "success read=3 filtered=2 unchanged=1");
    sql("insert into p values (2)");
    assertStep(sluice.run(), "success read=3 inserted=1 unchanged=1 superseded=1");
  }

  @Test
  void editsStickInATableWithoutAKey() {
    sql("create table t (id int, n int check (n < 10))");
    sluice.step(FILE_TO_T);
    sluice.csv("id,n,seen", "1,77,monday", "2,88,monday", "3,99,monday");
    sluice.run();
    sluice.fix("id=1", "n=7");
    sluice.discard("id=2");
    sluice.replay();
    sql("delete from t");
    sluice.csv("id,n,seen", "1,77,tuesday", "2,88,tuesday", "3,99,monday");

    assertStep(sluice.run(), "warning read=3 filtered=1 inserted=1 rejected=1");
    assertRows("select * from t", "1|7");
    assertErrors("3,99,monday check", "3,99,monday check");
  }

  @Test
  void aDiscardedTwinLetsTheOtherLoad() {
    sql(SMALL);
    sluice.step(FILE_TO_T + ", clear_target: true, errors: {max: 9}");
    sluice.csv("id,n,note", "1,1,", "1,2,", "2,2,a", "2,2,b", "3,3,");
    sluice.run();
    sluice.discard("n=1");
    sluice.discard("note=b");

    assertStep(sluice.run(), "success read=5 filtered=2 inserted=3 cleared=1");
    assertRows("select * from t order by id", "1|2", "2|2", "3|3");
    assertErrors();
  }

  @Test
  void theFixOfAMalformedRowDoesNotApplyToASoundOneWithItsFields() {
    sql(SMALL);
    sluice.step(UPSERT);
    sluice.csv("id,n", "1,2,3");
    sluice.run();
    sluice.fix("id=1", "n=3");
    sluice.run();
    assertRows("select * from t", "1|3");

    sluice.csv("id,n", "1,2");
    sluice.run();
    assertRows("select * from t", "1|2");
  }
}
