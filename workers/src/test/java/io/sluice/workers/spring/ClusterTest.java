package io.sluice.workers.spring;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.runtime.Camunda;
import io.sluice.workers.runtime.Sluice;
import io.sluice.workers.testing.TestCluster;
import io.sluice.workers.testing.TestProject;
import io.sluice.workers.testing.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The engine in this process, and two worker processes that know it only as a cluster. */
@Timeout(240)
@Slow
class ClusterTest {
  private static final int TARGETS = 5;
  private static final int RUNS = 20;
  private static final Map<String, String> CLIENT =
      TestCluster.local().properties(Transport.chosen());

  @Test
  void twentyRunsAtOnceOverFiveTargetsGiveExactRowsAndCounts() throws Exception {
    List<Process> workers = new ArrayList<>();
    try (TestProject project = new TestProject(TestDatabase.postgresql())) {
      project.name(TestProject.uniqueName());
      for (int target = 0; target < TARGETS; target++) {
        project
            .database()
            .execute(
                "create table t%d (id int primary key, n int check (n > 0))".formatted(target));
        // Every run brings ten shared rows, ninety of its own, and one bad one.
        project.mapping(
            "m" + target,
            """
            params: {run: {type: integer}}
            steps:
              - name: s
                source:
                  query: select case when i <= 10 then i else :run * 1000 + i end as id, 101 - i as n from generate_series(1, 101) i
                target: t%d
                strategy: incremental_update
            """
                .formatted(target));
      }
      List<Path> outputs =
          List.of(project.folder().resolve("first.log"), project.folder().resolve("second.log"));
      List<RunResult> results = new ArrayList<>();
      try {
        for (Path output : outputs) {
          workers.add(startWorker(project, output));
        }
        try (Camunda camunda = Camunda.cluster(CLIENT);
            Sluice starter =
                Sluice.builder(project.project(), camunda.client())
                    .serving()
                    .workers(new WorkerSettings(0, Duration.ofSeconds(20), Duration.ZERO))
                    .build()) {
          eventually(
              () ->
                  assertThat(outputs)
                      .allSatisfy(output -> assertThat(output).content().contains("ready")));
          List<RunSummary> runs =
              IntStream.rangeClosed(1, RUNS)
                  .parallel()
                  .mapToObj(
                      run ->
                          starter.start(
                              "m" + run % TARGETS,
                              RunOptions.DEFAULT.withParam("run", String.valueOf(run))))
                  .toList();
          for (RunSummary run : runs) {
            results.add(starter.await(run));
          }
        }
      } finally {
        workers.forEach(Process::destroy);
        for (Process worker : workers) {
          worker.waitFor();
        }
      }

      assertThat(results).extracting(RunResult::status).containsOnly(Status.WARNING);
      assertThat(
              project.rows(
                  """
          select rows_read, rows_inserted, rows_updated, rows_unchanged, rows_rejected, count(*)
          from sluice.step_runs group by 1, 2, 3, 4, 5 order by 2"""))
          .containsExactly("101|90|0|10|1|15", "101|100|0|0|1|5");
      for (int target = 0; target < TARGETS; target++) {
        assertThat(project.rows("select count(*), sum(n) from t" + target))
            .containsExactly("370|17335");
      }
      assertThat(outputs)
          .allSatisfy(
              output ->
                  assertThat(output)
                      .content()
                      .contains("sluice:apply completed")
                      .doesNotContain("incident"));
    }
  }

  private static Process startWorker(TestProject project, Path output) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                WorkerApplication.class.getName(),
                "--sluice.project=" + project.folder()));
    CLIENT.forEach((property, value) -> command.add("--" + property + "=" + value));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(output.toFile())
        .start();
  }
}
