package io.sluice.app.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.app.host.Host;
import io.sluice.app.testing.OnEveryDatabase;
import io.sluice.app.testing.Shell;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.workers.runtime.Sluice;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What was stored under version 1 opens whole. The release ran {@code nightly} once, after which
 * row 1 was fixed and row 3 discarded; ran {@code dated} for 1 January 2024; and left the other
 * mappings suspended where their comments say. The files that those had read are gone.
 */
@Timeout(180)
@Slow
class VersionOneTest {
  @TempDir Path folder;

  private Shell shell;
  private TestDatabase database;
  private Sluice sluice;

  @OnEveryDatabase
  void opensWhole(String product) throws Exception {
    try (StoredProject stored = StoredProject.restore("version-1", product, folder)) {
      shell = stored.shell();
      database = stored.database();
      aCommandThatOnlyReadsFindsTheRowsAndEdits();
      try (Host host = new Host(folder)) {
        sluice = host.runtime();
        stagedRowsLoad();
        judgedRowsLoad();
        aStepGoesOnFromItsLastCommit();
        aFailedStepIsTriedAgain();
        editsAndPositionsStillHold();
        anOpenRowKeepsItsParameters(host.project());
      }
      aNewerSchemaIsRefused();
    }
  }

  private void aCommandThatOnlyReadsFindsTheRowsAndEdits() {
    JsonNode open = shell.sluice("errors", "list", "nightly", "--json").json();
    assertThat(open.findValuesAsText("amount")).containsExactly("7,25", "-1,00");
    assertThat(shell.sluice("errors", "show", "nightly", "1").out()).contains("steward", "-7,25");
    assertRows(
        "select max(version) from sluice.schema_version", String.valueOf(WorkSchema.VERSION));
  }

  private void stagedRowsLoad() throws InterruptedException {
    assertCounts(resume("staged"), "staged", "read=3 inserted=2 rejected=1");
    shell.write("drop/a.csv", "n\n1\n-2\n3\n");
    assertThat(run("staged", Mode.RUN).step("staged").status()).isEqualTo(Status.SKIPPED);
    assertRows("select n from staged order by n", "1", "3");
  }

  private void judgedRowsLoad() throws InterruptedException {
    assertCounts(
        resume("judged"),
        "judged",
        "read=5 recycled=1 inserted=1 updated=1 unchanged=1 rejected=2 superseded=1 cleared=1");
    assertRows("select * from judged order by id", "1|1|1", "2|2|20", "5|1|5");
    database.execute("insert into kind values (9, 'Z')");
    assertCounts(run("judged", Mode.REPLAY), "judged", "recycled=2 inserted=1 rejected=1");
  }

  private void aStepGoesOnFromItsLastCommit() throws InterruptedException {
    assertCounts(resume("chunked"), "chunked", "read=7 inserted=5 rejected=2");
    assertRows("select n from total", "210");
    database.execute("insert into reading values (8, 80)");
    assertCounts(run("chunked", Mode.RUN), "chunked", "read=1 inserted=1");
  }

  private void aFailedStepIsTriedAgain() throws InterruptedException {
    shell.write("late.csv", "n\n1\n");
    assertThat(resume("waiting").status()).isEqualTo(Status.SUCCESS);
    assertRows("select n from waited order by n", "0", "1");
  }

  private void editsAndPositionsStillHold() throws InterruptedException {
    assertCounts(run("nightly", Mode.REPLAY), "sales", "recycled=2 inserted=1 rejected=1");
    database.execute(
        "insert into event values (3, '2024-01-01 09:00:00'), (4, '2024-01-02 00:00:00')");
    shell.write("in/tuesday.csv", "n\n2\n");

    assertCounts(run("nightly", Mode.RUN), "sales", "read=5 filtered=1 unchanged=3 rejected=1");
    assertRows("select id, amount from sale order by id", "1|1234.50", "2|7.25", "5|5.00");
    assertRows("select id from marked order by id", "1", "2", "3", "4");
    assertRows("select n from landed order by n", "1", "2");
    assertRows("select count(distinct sk), count(distinct secret) from numbered", "2|1");
  }

  private void anOpenRowKeepsItsParameters(Project project) throws InterruptedException {
    new ErrorEditor(project, project.folder().mapping("dated"), "steward")
        .fix(Selection.OPEN, Map.of("n", "1"));
    run("dated", Mode.REPLAY);
    assertRows("select * from dated", "1|1|2024-01-01");
  }

  private void aNewerSchemaIsRefused() {
    database.execute(
        "insert into sluice.schema_version values (%d)".formatted(WorkSchema.VERSION + 1));
    Shell.Result refused = shell.sluice("errors", "list", "nightly");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("version " + (WorkSchema.VERSION + 1), "Upgrade Sluice");
  }

  private RunResult resume(String mapping) throws InterruptedException {
    return sluice.await(sluice.resume(mapping));
  }

  private RunResult run(String mapping, Mode mode) throws InterruptedException {
    return sluice.await(sluice.start(mapping, RunOptions.DEFAULT.withMode(mode)));
  }

  private static void assertCounts(RunResult result, String step, String expected) {
    List<String> counts =
        result.step(step).counts().byLabel().entrySet().stream()
            .filter(count -> count.getValue() != 0)
            .map(String::valueOf)
            .toList();
    assertThat(String.join(" ", counts)).as(result.json().toString()).isEqualTo(expected);
    assertThat(result.status()).as(result.json().toString()).isIn(Status.SUCCESS, Status.WARNING);
  }

  private void assertRows(String query, String... rows) {
    assertThat(database.rows(query)).containsExactly(rows);
  }
}
