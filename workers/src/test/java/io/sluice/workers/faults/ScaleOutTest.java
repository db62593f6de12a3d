package io.sluice.workers.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.testing.Gate;
import io.sluice.workers.testing.TestCluster;
import io.sluice.workers.testing.TestProject;
import io.sluice.workers.testing.Transport;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * A step's parts on three worker processes, each of which takes one job at a time. This process
 * takes none.
 */
@Slow
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ScaleOutTest {
  private static final String ROWS = "select count(*), sum(id), sum(n) from ";

  private final TestDatabase source = TestDatabase.postgresql();
  private final TestCluster cluster = TestCluster.local();
  private final TestProject project =
      new TestProject(
          TestDatabase.postgresql(), null, () -> cluster.client(Transport.chosen()).build());
  private final List<Child> workers = new ArrayList<>();

  @BeforeAll
  void start() throws IOException {
    source.execute(
        "create table src (id int primary key, n int); insert into src select n, n from generate_series(1, 3000) n");
    source.execute(
        "create function gated(n int) returns int stable language sql as 'select %s; select n'"
            .formatted(Gate.PASS));
    project.write(
        "sluice.yaml",
        "project: %s\nconnections:\n  dw: %s\n  other: %s\n"
            .formatted(
                TestProject.uniqueName(),
                project.database().connectionYaml(),
                source.connectionYaml()));
    project.project().prepared("dw");
    project.start(
        builder -> builder.workers(new WorkerSettings(0, Duration.ofSeconds(1), Duration.ZERO)));
    for (int worker = 0; worker < 3; worker++) {
      workers.add(
          new Child(
              project.folder().resolve(worker + ".log"),
              List.of(),
              PlainWorker.class,
              project.folder().toString(),
              cluster.grpc().toString(),
              cluster.rest().toString(),
              cluster.token(),
              Transport.chosen().name()));
    }
    for (Child worker : workers) {
      worker.tell("");
      worker.hear();
    }
  }

  @AfterAll
  void stop() {
    workers.forEach(Child::close);
    project.close();
    source.close();
  }

  private RunSummary startInto(String table, int parts, String check) {
    project
        .database()
        .execute(
            "create table if not exists %s (id int primary key, n int %s)".formatted(table, check));
    define(table, parts);
    return project.sluice().start(table, RunOptions.DEFAULT);
  }

  private void define(String table, int parts) {
    project.mapping(
        table,
        """
        connection: dw
        steps:
          - name: s
            source: {connection: other, query: 'select id, gated(n) as n from src'}
            target: %s
            partitions: {count: %d, by: id}
            errors: {policy: fail_fast}
        """
            .formatted(table, parts));
  }

  private void awaitThreeAt(Gate gate) {
    await()
        .atMost(Duration.ofSeconds(90))
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(
            () ->
                assertThat(gate.waiting())
                    .as(
                        () ->
                            "the jobs: "
                                + project.rows(
                                    "select phase, attempt, under_way, started_at, ended_at from sluice.job_log order by started_at desc limit 9"))
                    .hasSize(3));
  }

  private List<String> partsOf(RunSummary run) {
    return project.rows(
        "select count(*) from sluice.job_log where phase = 'part' and run_id = '%s'"
            .formatted(run.id()));
  }

  @Test
  void threeProcessesReadAtOnceAndAllSeeOneMoment() throws SQLException {
    List<String> before = source.rows(ROWS + "src");
    RunSummary run;
    try (Gate gate = new Gate(source)) {
      run = startInto("moment", 5, "");
      awaitThreeAt(gate);
      source.execute("update src set id = -id, n = 0 where id % 7 = 0");
    }

    assertThat(project.await(run).status()).isEqualTo(Status.SUCCESS);
    assertThat(project.rows(ROWS + "moment"))
        .isEqualTo(before)
        .isNotEqualTo(source.rows(ROWS + "src"));
    assertThat(partsOf(run)).containsExactly("5");
  }

  @Test
  void theRunOutlivesAllItsWorkersAndTheirSnapshot() throws SQLException, IOException {
    RunSummary run;
    try (Gate gate = new Gate(source)) {
      run = startInto("killed", 3, "");
      awaitThreeAt(gate);
      for (Child worker : workers) {
        worker.killAndRestart();
      }
    }

    assertThat(project.await(run).status()).isEqualTo(Status.SUCCESS);
    assertThat(project.rows(ROWS + "killed")).isEqualTo(source.rows(ROWS + "src"));
    assertThat(partsOf(run)).containsExactly("6");
    for (Child worker : workers) {
      worker.tell("");
      worker.hear();
    }
  }

  @Test
  void aStopAmongThePartsIsResumedWithAnotherNumber() throws SQLException {
    RunSummary run;
    try (Gate gate = new Gate(source)) {
      run = startInto("stopped", 6, "");
      awaitThreeAt(gate);
      project.sluice().stop(run.id());
    }
    assertThat(project.await(run).status()).isEqualTo(Status.SUSPENDED);
    define("stopped", 2);

    assertThat(project.resume(run.id()).status()).isEqualTo(Status.SUCCESS);
    assertThat(project.rows(ROWS + "stopped")).isEqualTo(source.rows(ROWS + "src"));
  }

  @Test
  void aFailedRunIsResumedWithAnotherNumber() {
    RunSummary run = startInto("failed", 3, "constraint small check (n < 2000)");
    assertThat(project.await(run).status()).isEqualTo(Status.ERROR);
    project.database().execute("alter table failed drop constraint small");
    define("failed", 4);

    RunResult resumed = project.resume(run.id());

    assertThat(resumed.status()).isEqualTo(Status.SUCCESS);
    assertThat(project.rows(ROWS + "failed")).isEqualTo(source.rows(ROWS + "src"));
    assertThat(partsOf(run)).containsExactly("7");
  }
}
