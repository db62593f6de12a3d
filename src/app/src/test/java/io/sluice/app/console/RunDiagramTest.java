package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.app.testing.Shell;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The paths of runs that went wrong, which the browser's tests do not take. */
class RunDiagramTest {
  private static final RunResult FAILED =
      new RunResult(
          new RunSummary(
              "r",
              "dw",
              "m",
              RunRequest.Mode.RUN,
              Status.ERROR,
              null,
              Instant.EPOCH,
              Instant.EPOCH),
          List.of(
              new StepResult("a", Status.ERROR, "Too many bad rows", Counts.NONE),
              new StepResult("b", Status.SKIPPED, null, Counts.NONE)));

  private Mapping mapping;

  @BeforeEach
  void readMapping(@TempDir Path folder) {
    new Shell(folder)
        .write("sluice.yaml", "connections: {dw: {url: 'jdbc:duckdb:'}}")
        .write(
            "mappings/m.yaml",
            """
            steps: [{name: a, source: {file: a.csv}, target: t}, {name: b, sql: select 1}]
            post: {sql: select 2, when: on_error}
            """);
    mapping = ProjectFolder.open(folder).mapping("m");
  }

  private static JobRecord job(String step, String phase, JobRecord.State state) {
    return new JobRecord(0, step, phase, state, 1, Instant.EPOCH, Instant.EPOCH);
  }

  private static List<JobRecord> done(String... phases) {
    return Arrays.stream(phases).map(phase -> job("a", phase, JobRecord.State.DONE)).toList();
  }

  @Test
  void aFailedStepIsLeftByItsBoundaryEvent() {
    assertThat(
            RunDiagram.ofRun(mapping, FAILED, List.of(job("1", "post", JobRecord.State.DONE)))
                .path())
        .containsEntry("step.a.task.failed", "error")
        .containsEntry("post.1.sql", "success")
        .containsEntry("run.failed", "error")
        .doesNotContainKeys("step.b.task", "step.a.ended", "run.succeeded");
  }

  @Test
  void neitherOfTwoPossibleWaysIsMarked() {
    assertThat(
            RunDiagram.ofStep(
                    mapping, FAILED, done("stage", "recycle", "check", "trace", "drop"), "a")
                .path())
        .containsKeys(
            "bad_rows_allowed",
            "trace",
            "terminated",
            "load_failed",
            "drop_after_failure",
            "failed")
        .doesNotContainKeys("bad_rows_allowed_to_terminate", "within_limits", "apply", "drop");
  }

  @Test
  void thePartsAreDoneOnlyWhenAllAre() {
    List<JobRecord> jobs = new ArrayList<>(done("stage", "part", "part", "gather", "recycle"));
    assertThat(RunDiagram.ofStep(mapping, FAILED, jobs, "a").path())
        .containsEntry("part", "success")
        .containsKeys("anything_to_read_to_part", "gather_to_staged")
        .doesNotContainKey("anything_to_read_to_staged");

    jobs.set(1, job("a", "part", JobRecord.State.WORKING));
    assertThat(RunDiagram.ofStep(mapping, FAILED, jobs.subList(0, 3), "a").path())
        .containsEntry("part", "error");
  }

  @Test
  void onlyTheLastTryOfAStepIsShown() {
    List<JobRecord> jobs =
        new ArrayList<>(done("stage", "recycle", "check", "trace", "drop", "suspend"));
    jobs.add(job("a", "stage", JobRecord.State.FAILED));
    jobs.addAll(done("drop"));

    assertThat(RunDiagram.ofStep(mapping, FAILED, jobs, "a").path())
        .containsEntry("stage", "error")
        .containsKey("load_failed")
        .doesNotContainKeys("check", "skipped");
  }
}
