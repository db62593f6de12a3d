package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.database.Database;
import io.sluice.core.database.TableName;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.load.Phase;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunResult;
import io.sluice.core.undo.Undo;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An undo restores what a run has changed, and overwrites nothing that others have. */
abstract class UndoContract extends LoadCase {
  private static final String SMALL = "create table t (id int primary key, n int check (n < 10))";
  private static final String ALL = "select * from t order by id";
  private static final String ONCE =
      "source: {file: in/*.csv, once: true}, target: t, strategy: incremental_update";

  @Test
  void restoresRowsErrorsAndFilesAndKeepsAStewardsWork() {
    sql(SMALL, "insert into t values (1, 1), (2, 2)");
    steps("{name: s, " + ONCE + ", delete_when: op = 'D'}");
    sluice.write("in/mon.csv", "op,id,n\nU,5,77\nU,6,6\n");
    String monday = load();
    sluice.write("in/tue.csv", "op,id,n\nU,1,9\nD,2,\nU,3,3\nU,4,88\nU,5,5\nU,7,99\n");
    String tuesday = load();
    sluice.fix("id=4", "n=8");

    assertStep(undo(tuesday, true).step("s"), "success read=4 inserted=1 updated=1 deleted=2");
    assertRows(ALL, "1|9", "3|3", "5|5", "6|6");
    assertThat(refusal(monday)).contains("judged again", tuesday);
    RunResult undone = undo(tuesday, false);
    assertStep(undone.step("s"), "success read=4 inserted=1 updated=1 deleted=2");
    assertRows(ALL, "1|1", "2|2", "6|6");
    assertErrors("U,5,77 check");
    assertThatThrownBy(() -> undo(tuesday, false)).hasMessageContaining(undone.run().id());
    assertThatThrownBy(() -> undo(undone.run().id(), false)).hasMessageContaining("is an undo");

    assertStep(sluice.run(), "warning read=6 inserted=3 updated=1 deleted=1 rejected=1");
    assertRows(ALL, "1|9", "3|3", "4|8", "5|5", "6|6");
  }

  @Test
  void refusesToOverwriteLaterChangesAndLeavesOtherRunsAlone() {
    sql(
        SMALL,
        "insert into t values (9, 0)",
        "create table child (id int, foreign key (id) references t (id))");
    steps("{name: s, " + ONCE + ", delete_when: n = '-1'}");
    sluice.write("in/a.csv", "id,n\n1,1\n2,2\n9,-1\n");
    String first = load();
    sluice.write("in/b.csv", "id,n\n3,3\n");
    load();
    sluice.write("in/c.csv", "id,n\n2,5\n");
    String third = load();
    assertThat(refusal(first))
        .contains("1 row of", "changed or deleted since the run: id = '2'", third);
    undo(third, false);

    sql("insert into t values (9, 1)", "insert into child values (1)");
    assertThat(refusal(first))
        .contains("added again since the run's delete: id = '9'", "given children", "id = '1'")
        .doesNotContain(third);
    sql("delete from child", "delete from t where id = 9");
    assertStep(undo(first, false).step("s"), "success read=3 inserted=1 deleted=2");
    assertRows(ALL, "3|3", "9|0");
    assertStep(sluice.run(), "warning read=4 inserted=1 deleted=1 rejected=2");
  }

  @Test
  void refusesWhileALaterRunStandsOnItsWatermark() {
    sql(
        "create table t (id int, version int)",
        "create table src (id int, version int)",
        "insert into src values (1, 1)");
    steps("{name: s, source: {table: src}, target: t, watermark: {column: version}}");
    String first = load();
    sql("insert into src values (2, 2)");
    String second = load();
    String empty = load();
    assertThat(refusal(first)).contains("watermark", second).doesNotContain(empty);
    undo(second, false);
    undo(first, false);
    assertStep(sluice.run(), "success read=2 inserted=2");
  }

  @Test
  void takesBackSeveralStepsWithParentsAndChildren() {
    sql(
        "create table p (id int primary key, boss int, foreign key (boss) references p (id))",
        "create table t (id int primary key, p int, foreign key (p) references p (id))",
        "insert into p values (1, null)",
        "insert into t values (1, 1)");
    sluice.write("p.csv", "id,boss\n3,2\n2,1\n");
    sluice.csv("id,p", "1,3", "2,2");
    sluice.write("b.csv", "id,p\n2,3\n");
    steps(
        "{name: parents, source: {file: p.csv}, target: p}",
        "{name: children, " + UPSERT + "}",
        "{name: again, source: {file: b.csv}, target: t, strategy: incremental_update}");
    String run = load();
    assertStep(undo(run, true).step("parents"), "success read=2 deleted=2");
    assertRows(ALL, "1|3", "2|3");
    assertStep(undo(run, false).step("children"), "success read=2 updated=1 deleted=1");
    assertRows(ALL, "1|1");
    assertRows("select id from p", "1");
  }

  @Test
  void anUndoThatDiesAtItsLastStatementLeavesNothing() {
    sql(SMALL, "insert into t values (1, 1)");
    sluice.csv("id,n", "1,2", "2,2", "3,77");
    steps("{name: s, source: {file: a.csv, once: true}, target: t, strategy: incremental_update}");
    String run = load();
    Database dw = sluice.project().database("dw");
    dw.observe(
        sql -> {
          if (sql.startsWith("update " + work("undo_entries") + " set kept_until")) {
            throw new IllegalStateException("killed");
          }
        });
    assertThatThrownBy(() -> undo(run, false)).hasMessage("killed");
    assertRows(ALL, "1|2", "2|2");
    assertErrors("3,77 check");

    dw.observe(sql -> {});
    undo(run, false);
    assertRows(ALL, "1|1");
    assertStep(sluice.run(), "warning read=3 inserted=1 updated=1 rejected=1");
  }

  @Test
  void takesBackTheChunksOfAnAbortedRunAndPurgesJournalsInTime() {
    sql(SMALL);
    steps("{name: s, " + FILE_TO_T + ", recovery: {strategy: resume, commit_every: 2}}");
    sluice.csv("id,n", "1,1", "2,77", "3,3");
    sluice.before(Phase.APPLY, sluice::requestStop);
    assertThatThrownBy(sluice::run).isInstanceOf(JobDeclinedException.class);
    assertThatThrownBy(() -> undo(sluice.runId(), false)).hasMessageContaining("has not ended");
    sluice.abort();
    assertStep(undo(sluice.runId(), false).step("s"), "success read=1 deleted=1");
    assertErrors();
    assertThat(journals()).isEmpty();

    String run = load();
    Database today = sluice.project().database("dw");
    today.write(
        session -> session.execute("update " + work("run_log") + " set ended_at = ?", today.now()));
    assertThat(Undo.purge(today)).isZero();
    assertThat(journals()).hasSize(1);
    try (Project later =
        Project.open(folder, Clock.offset(Clock.systemUTC(), Duration.ofDays(8)))) {
      assertThatThrownBy(() -> new Undo(later).perform(run, true, "steward"))
          .hasMessageContaining("was kept until");
      assertThat(Undo.purge(later.database("dw"))).isOne();
    }
    assertThat(journals()).isEmpty();
    assertRows("select count(*) from " + work("undo_entries"), "0");

    sluice.step(UPSERT);
    assertThatThrownBy(() -> undo(load(), false)).hasMessageContaining("had no 'undo'");
  }

  void steps(String... steps) {
    sluice.define("undo: 7d\nsteps: [" + String.join(", ", steps) + "]\n");
  }

  String load() {
    sluice
        .run(LoadFixture.request(RunRequest.Mode.RUN))
        .forEach(step -> assertThat(step.status()).as(step.message()).isNotEqualTo(Status.ERROR));
    return sluice.runId();
  }

  RunResult undo(String run, boolean dry) {
    RunResult result = new Undo(sluice.project()).perform(run, dry, "steward");
    assertThat(result.status()).as("%s", result.steps()).isNotEqualTo(Status.ERROR);
    return result;
  }

  /** Tries an undo, which must be refused as its dry run is, and returns why. */
  String refusal(String run) {
    List<String> before = database.rows(ALL);
    Undo undo = new Undo(sluice.project());
    RunResult result = undo.perform(run, false, "steward");
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(undo.perform(run, true, "steward").steps()).isEqualTo(result.steps());
    assertThat(database.rows(ALL)).isEqualTo(before);
    return String.valueOf(result.step("s").message());
  }

  private List<TableName> journals() {
    return sluice
        .project()
        .database("dw")
        .read(session -> session.dialect().workspace().tablesStartingWith(session, "u$_"))
        .stream()
        .filter(table -> !table.name().startsWith("u$_state_"))
        .toList();
  }
}
