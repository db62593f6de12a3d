package io.sluice.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.JobRecord.State;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BranchesDiagramTest {
  private static final Mapping MAPPING =
      MappingReader.read(
          "m",
          """
          steps:
            - {name: a, after: [], sql: x}
            - {name: b, after: [], sql: x}
            - {name: c, after: [a, b], sql: x}
          """);

  @Test
  void aJoinIsPassedOnlyOnceAllItsBranchesAre() {
    Map<String, String> path =
        path(
            Status.RUNNING,
            Status.RUNNING,
            List.of(job("a", "sql", State.DONE), job("b", "sql", State.WORKING)));

    assertThat(path)
        .containsEntry("step.b.task", "running")
        .containsKeys("steps.fork", "step.a.when.yes", "step.a.ended.next")
        .doesNotContainKeys("step.a.when.no", "step.b.ended", "step.c.join", "step.c.when");
  }

  @Test
  void aFailureGoesThroughTheJoinAndPastItsFollowers() {
    Map<String, String> path =
        path(
            Status.ERROR,
            Status.ERROR,
            List.of(
                job("a", "sql", State.DONE),
                job("b", "sql", State.FAILED),
                job("", "end", State.DONE)));

    assertThat(path)
        .containsEntry("step.b.task.failed", "error")
        .containsKeys("step.c.join", "step.c.when.no", "step.c.ended.next", "run.failed")
        .doesNotContainKeys("step.b.task.next", "step.c.task", "step.c.when.yes");
  }

  private static Map<String, String> path(Status run, Status second, List<JobRecord> jobs) {
    RunSummary summary =
        new RunSummary("r", "dw", "m", RunRequest.Mode.RUN, run, null, Instant.EPOCH, null);
    List<StepResult> steps =
        List.of(step("a", Status.SUCCESS), step("b", second), step("c", Status.SKIPPED));
    return RunDiagram.ofRun(MAPPING, new RunResult(summary, steps), jobs).path();
  }

  private static StepResult step(String name, Status status) {
    return new StepResult(name, status, null, Counts.NONE);
  }

  private static JobRecord job(String step, String phase, State state) {
    return new JobRecord(
        1, step, phase, state, 1, Instant.EPOCH, state == State.WORKING ? null : Instant.EPOCH);
  }
}
