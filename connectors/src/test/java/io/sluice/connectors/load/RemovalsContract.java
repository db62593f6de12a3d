package io.sluice.connectors.load;

import static io.sluice.connectors.load.VersionsContract.onDay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.run.RunResult;
import io.sluice.core.undo.Undo;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Slices that are replaced, soft deletes, and deletes that wait for their children's. */
abstract class RemovalsContract extends TableChecksContract {
  private static final String FAMILY =
      """
      undo: 7d
      steps:
        - {name: p, source: {file: p.csv}, target: p, strategy: incremental_update, %1$s}
        - {name: c, source: {file: c.csv}, target: c, strategy: incremental_update, %1$s}
      """;

  @Test
  void aSliceIsReplacedWithItsOpenRowsAndTakesNoOtherRow() {
    sql(
        "create table t (sold date, code int unique, n int)",
        "insert into t values ('2024-01-01', 1, 1), ('2024-01-02', 2, 2)");
    sluice.define(
        "undo: 7d\nparams: {day: {type: date}}\nsteps: [{name: s, %s, clear_target: {where: 'sold = :day'}, errors: {max: 9}}]"
            .formatted(FILE_TO_T));
    sluice.csv(
        "sold,code,n",
        "2024-01-02,2,5",
        "2024-01-02,1,6",
        "2024-01-03,3,7",
        ",4,8",
        "2024-01-02,5,x");
    for (RunRequest.Mode mode :
        List.of(RunRequest.Mode.DRY_RUN, RunRequest.Mode.RUN, RunRequest.Mode.RUN)) {
      assertStep(
          sluice.run(onDay(mode, "2024-01-02")).get(0),
          "warning read=5 inserted=1 rejected=4 cleared=1");
    }
    assertErrors(
        "2024-01-02,1,6 unique", "2024-01-03,3,7 check", "~,4,8 check", "2024-01-02,5,x type");
    sluice.csv("sold,code,n", "2024-01-01,1,9", ",4,8");
    assertStep(
        sluice.run(onDay(RunRequest.Mode.RUN, "2024-01-01")).get(0),
        "warning read=2 inserted=1 rejected=1 cleared=1");
    assertThat(sluice.errors()).hasSize(5);
    sluice.csv("sold,code,n", "2024-01-02,7,7");
    sluice.run(onDay(RunRequest.Mode.RUN, "2024-01-02"));
    assertErrors("~,4,8 check");
    assertRows("select n from t order by sold", "9", "7");
    undo();
    assertRows("select n from t order by sold", "9", "5");
  }

  @Test
  void aMissingRowIsMarkedOnceAndComesBackWithItsDefaults() {
    sql(
        "create table t (id int primary key, n int, state varchar(9) not null default 'live', gone_in varchar(64))");
    sluice.define(
        "undo: 7d\nsteps: [{name: s, %s, delete_missing: {set: {state: \"'gone'\", gone_in: ':run_id'}}}]"
            .formatted(UPSERT));
    sluice.csv("id,n", "1,1", "2,2", "3,3");
    sluice.run();
    sluice.csv("id,n", "1,1", "2,2");
    assertStep(sluice.run(), "success read=2 unchanged=2 cleared=1");
    String marked = "3|gone|" + sluice.runId();
    assertStep(sluice.run(), "success read=2 unchanged=2");
    String states = "select id, state, gone_in from t order by id";
    assertRows(states, "1|live|~", "2|live|~", marked);
    sluice.csv("id,n", "1,1", "3,3");
    assertStep(sluice.run(), "success read=2 updated=1 unchanged=1 cleared=1");
    assertRows(states, "1|live|~", "2|gone|" + sluice.runId(), "3|live|~");
    undo();
    assertRows(states, "1|live|~", "2|live|~", marked);

    sluice.step(UPSERT + ", delete_missing: {set: {state: \"'live'\"}}");
    assertThatThrownBy(sluice::run).hasMessageContaining("nothing would tell a marked row");
  }

  @Test
  void aMissingParentGoesAfterItsChildrenOrFailsItsStep() {
    family("delete_missing: true");
    sluice.write("p.csv", "id\n1\n2\n");
    sluice.write("c.csv", "id,p\n1,1\n2,2\n");
    assertStep(parentStep(), "success read=2 unchanged=2 cleared=2");
    assertRows("select id from p order by id", "1", "2");
    undo();
    assertRows("select count(*) from p", "4");
    assertRows("select count(*) from c", "3");

    sluice.write("c.csv", "id,p\n1,1\n2,2\n3,3\n");
    StepResult blocked = parentStep();
    assertStep(blocked, "error read=2 unchanged=2 cleared=1");
    assertThat(blocked.message()).contains("id = '3'", "still refers to it");
  }

  @Test
  void aFeedsDeleteOfAParentIsResolvedOnceItsChildrenHaveGone() {
    family("delete_when: op = 'D'");
    sluice.write("p.csv", "op,id\nD,3\n");
    sluice.write("c.csv", "op,id,p\nD,3,\n");
    assertStep(parentStep(), "success read=1 deleted=1");
    assertErrors();
    sluice.write("p.csv", "op,id\nD,2\n");
    assertStep(parentStep(), "warning read=1 rejected=1");
    assertErrors("D,2 database");
    assertRows("select id from p order by id", "1", "2", "4");
  }

  void undo() {
    RunResult result = new Undo(sluice.project()).perform(sluice.runId(), false, "steward");
    assertThat(result.status()).as("%s", result.steps()).isEqualTo(Status.SUCCESS);
  }

  private void family(String option) {
    sql(
        "create table p (id int primary key)",
            "create table c (id int primary key, p int, foreign key (p) references p (id))",
        "insert into p values (1), (2), (3), (4)", "insert into c values (1, 1), (2, 2), (3, 3)");
    sluice.define(FAMILY.formatted(option));
  }

  private StepResult parentStep() {
    return sluice.run(LoadFixture.request(RunRequest.Mode.RUN)).get(0);
  }
}
