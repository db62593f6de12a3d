package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.load.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rows with the same values of {@code errors.unit} load together or not at all. */
abstract class UnitsContract extends LoadCase {
  private static final String LINES =
      "create table t (id int primary key, bill int, n int check (n < 10))";
  private static final String HEADER = "id,bill,n";
  private static final String BY_BILL = ", errors: {unit: [bill]}";
  private static final String IDS = "select id from t order by id";

  @Test
  void holdsTheRestOfAUnitUntilItsBadRowIsFixedMovedOrDiscarded() {
    sql(LINES);
    sluice.step(UPSERT + BY_BILL);
    sluice.csv(
        HEADER, "1,1,1", "2,2,1", "3,01,77", "4,,77", "5,,1", "6,3,1", "7,3,77", "8,4,1", "9,4,x");
    assertStep(sluice.dryRun(), "warning read=9 inserted=2 rejected=4 held=3");
    assertStep(sluice.run(), "warning read=9 inserted=2 rejected=4 held=3");
    assertRows(IDS, "2", "5");
    List<ErrorRow> open = sluice.errors();
    ErrorReader reader = new ErrorReader(sluice.project());
    assertThat(reader.story(sluice.mapping(), open.get(0).id()).waitsFor())
        .isEqualTo(open.get(1).id());
    assertThat(reader.story(sluice.mapping(), open.get(1).id()).holdsBack()).isEqualTo(1);

    // The run takes up no open row, but it knows the unit into which one has been moved.
    sluice.fix("id=7", "bill=5");
    sluice.csv(HEADER, "10,1,1", "11,5,1", "12,6,1");
    assertStep(sluice.run(), "warning read=3 inserted=1 held=2");

    sluice.fix("id=3", "n=7");
    sluice.discard("id=9");
    assertStep(sluice.replay(), "warning recycled=8 inserted=5 rejected=2 held=1");
    assertErrors("4,~,77 check", "7,5,77 check", "11,5,1 held");

    sluice.csv(HEADER, "7,5,7", "11,5,2");
    assertStep(sluice.run(), "success read=2 inserted=2");
    assertErrors("4,~,77 check");
  }

  @Test
  void aMalformedLineHoldsTheUnitsThatItCouldBelongTo() {
    sql(LINES);
    sluice.step(FILE_TO_T + BY_BILL);
    sluice.csv(HEADER, "1,1,1", "2,1,1,extra", "3,2,1", "4,3,1", "5,stray,4,1", "6,4,1", "7,5,1");
    assertStep(sluice.run(), "warning read=7 inserted=2 rejected=2 held=3");
    assertRows(IDS, "3", "7");
    assertStep(sluice.replay(), "warning recycled=5 rejected=2 held=3");
    sluice.fix("id=5", "bill=4", "n=1");
    assertStep(sluice.replay(), "warning recycled=5 inserted=3 rejected=1 held=1");
  }

  @Test
  void aRowThatAFlowRejectsHoldsItsUnit() {
    sql(LINES);
    sluice.define(
        """
        flow:
          raw: {file: a.csv, types: {n: integer}}
          doubled: {from: raw, expression: {n: n * 2}}
        steps: [{name: s, source: {flow: doubled}, target: t, errors: {unit: [bill]}}]""");
    sluice.csv(HEADER, "1,1,1", "2,2,1", "3,1,two", "4,3,1");
    assertStep(sluice.run(), "warning read=4 inserted=2 rejected=1 held=1");
    sluice.fix("n=two", "n=2");
    assertStep(sluice.replay(), "success recycled=2 inserted=2");
    assertRows("select id, n from t where bill = 1 order by id", "1|2", "3|4");
  }

  @Test
  void checksAgainUntilNoMoreUnitsFall() {
    sql(
        "create table t (id int primary key, bill int, boss int, n int check (n < 10), foreign key (boss) references t (id))");
    sluice.step(FILE_TO_T + BY_BILL);
    sluice.csv(
        "id,bill,boss,n", "1,1,,1", "2,1,1,1", "3,1,,77", "4,2,1,1", "5,2,,1", "6,3,5,1", "7,4,,1");
    assertStep(sluice.run(), "warning read=7 inserted=1 rejected=3 held=3");
    assertErrors(
        "1,1,~,1 held",
        "2,1,1,1 held",
        "3,1,~,77 check",
        "4,2,1,1 foreign_key",
        "5,2,~,1 held",
        "6,3,5,1 foreign_key");
    sluice.fix("id=3", "n=7");
    assertStep(sluice.replay(), "success recycled=6 inserted=6");
  }

  @Test
  void aHeldRowSupersedesNoneAndOverwritesNoLaterOne() {
    sql(LINES);
    sluice.step(UPSERT + BY_BILL + ", duplicates: last");
    sluice.csv(HEADER, "1,1,1", "2,2,1", "1,2,2", "3,2,77", "2,3,3", "4,4,77", "4,4,4");
    assertStep(sluice.run(), "warning read=7 inserted=3 rejected=1 held=1 superseded=2");
    assertRows("select * from t order by id", "1|1|1", "2|3|3", "4|4|4");
    sluice.discard("id=3");
    assertStep(sluice.replay(), "success recycled=1 updated=1");
    assertRows("select * from t order by id", "1|2|2", "2|3|3", "4|4|4");
  }

  @Test
  void aRowThatWaitsInLineHoldsItsUnit() {
    sql(LINES);
    sluice.step(UPSERT + ", errors: {unit: [bill], semantic_key: auto}");
    sluice.csv(HEADER, "1,1,77", "2,1,1", "2,2,2", "3,2,2", "4,3,3");
    assertStep(sluice.run(), "warning read=5 inserted=1 rejected=1 held=3");
    sluice.fix("id=1", "n=7");
    assertStep(sluice.replay(), "success recycled=4 inserted=3 superseded=1");
  }

  @Test
  void resumeCommitsOnlyBetweenUnitsAndBlamesOnlyTheRowThatIsRefused() {
    sql(
        LINES,
        "create table child (id int, foreign key (id) references t (id))",
        "insert into t values (9, 3, 0)",
        "insert into child values (9)");
    for (String order : List.of("", ", duplicates: last")) {
      sql("delete from t where id < 9");
      sluice.step(
          UPSERT
              + BY_BILL
              + order
              + ", delete_when: n = '-1', recovery: {strategy: resume, commit_every: 2}");
      sluice.csv(HEADER, "1,1,1", "2,2,1", "3,1,1", "4,1,1", "5,2,1", "6,3,1", "9,3,-1", "7,4,1");
      // The first try to write finds that the database refuses a row.
      sluice.before(Phase.ISOLATE, () -> sluice.before(Phase.APPLY, sluice::requestStop));
      assertThatThrownBy(sluice::run).isInstanceOf(JobDeclinedException.class);
      assertThat(String.join("", database.rows(IDS)))
          .isEqualTo(order.isEmpty() ? "1349" : "123459");
      assertStep(sluice.resume(), "warning read=8 inserted=6 rejected=1 held=1");
      assertErrors("6,3,1 held", "9,3,-1 database");
    }
  }
}
