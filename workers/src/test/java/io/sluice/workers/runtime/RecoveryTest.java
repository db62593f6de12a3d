package io.sluice.workers.runtime;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunEnding;
import io.sluice.core.run.RunOpening;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.testing.Gate;
import io.sluice.workers.testing.TestProject;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.springframework.util.FileSystemUtils;

/** Incidents, Retry and Cancel, and runs that were interrupted at awkward moments. */
@Timeout(90)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RecoveryTest {
  private static final String GATED =
      "steps: [{name: a, sql: \"insert into log values ('a'); select %s\"}, {name: b, sql: insert into log values ('b')}]"
          .formatted(Gate.PASS);
  private static final String GATED_LOAD =
      "steps: [{name: s, source: {query: \"select 'row' as what from (select %s) g\"}, target: log}]"
          .formatted(Gate.PASS);
  private static final String SUSPENDING =
      "steps: [{name: a, sql: insert into log select what from later, on_failure: suspend}]";
  private static final WorkerSettings BRIEF =
      new WorkerSettings(8, Duration.ofSeconds(2), Duration.ofMillis(20));

  private final TestProject project = TestProject.endToEnd(TestDatabase.postgresql());
  private final TestDatabase database = project.database();

  @BeforeEach
  void reset() {
    database.execute("drop table if exists log, later; create table log (what text)");
    project.start(builder -> builder.workers(BRIEF));
  }

  @AfterEach
  void nothingIsLeft() {
    eventually(
        () ->
            assertThat(
                    project.rows(
                        """
        select run_id from sluice.open_runs union all select run_id from sluice.leases
        union all select tablename from pg_tables where tablename like 'i$%'"""))
                .isEmpty());
  }

  @AfterAll
  void close() {
    project.close();
  }

  @Test
  void aPassingFailureIsRetriedThenSuspendsUntilRetry() throws InterruptedException {
    database.execute(
        """
        create sequence tries;
        create function flaky() returns void language plpgsql as $$ begin
          if nextval('tries') < 4 then raise exception 'deadlock detected' using errcode = '40P01'; end if; end $$""");
    project.mapping(
        "flaky", "steps: [{name: a, sql: \"insert into log values ('a'); select flaky()\"}]");

    RunResult suspended = project.run("flaky");

    assertThat(suspended.status()).isEqualTo(Status.SUSPENDED);
    assertThat(suspended.run().message())
        .contains("deadlock detected", "resume")
        .doesNotContain("\n");
    assertThat(project.rows("select last_value from tries")).containsExactly("3");
    retryInOperate(suspended.run());
    awaitStatus(suspended.run(), Status.SUCCESS);
    assertThat(log()).containsExactly("a");
  }

  @Test
  void retryTriesASuspendedStepAgain() {
    project.mapping("retried", SUSPENDING);
    RunSummary run = project.run("retried").run();
    database.execute("create table later as select 'x' as what");

    retryInOperate(run);

    awaitStatus(run, Status.SUCCESS);
    assertThat(log()).containsExactly("x");
  }

  @Test
  void cancelAbortsASuspendedRun() {
    project.mapping("cancelled", SUSPENDING);
    RunSummary run = project.run("cancelled").run();

    project.client().newCancelInstanceCommand(open(run).instanceKey()).execute();

    awaitStatus(run, Status.ABORTED);
  }

  @Test
  void aLongJobOutlivesItsTimeoutAndCancelEndsItsStatement() throws Exception {
    project.mapping("long", GATED_LOAD);
    try (Gate gate = new Gate(database)) {
      RunSummary run = project.sluice().start("long", RunOptions.DEFAULT);
      gate.awaitWaiting(1);
      Thread.sleep(BRIEF.jobTimeout().plusMillis(500).toMillis());
      assertThat(project.sluice().audit().jobs(run))
          .extracting(JobRecord::attempts)
          .containsExactly(1);

      project.client().newCancelInstanceCommand(open(run).instanceKey()).execute();

      gate.awaitWaiting(0);
      assertThat(project.await(run).status()).isEqualTo(Status.ABORTED);
    }
    assertThat(log()).isEmpty();
  }

  @Test
  void stopSuspendsAtTheNextCommit() throws SQLException {
    project.mapping("stopped", GATED);
    RunSummary run;
    try (Gate gate = new Gate(database)) {
      run = project.sluice().start("stopped", RunOptions.DEFAULT);
      gate.awaitWaiting(1);
      assertThat(project.sluice().audit().result(run).steps())
          .extracting(StepResult::status)
          .containsExactly(Status.RUNNING, Status.SKIPPED);
      project.sluice().stop("stopped");
    }

    assertThat(project.await(run).status()).isEqualTo(Status.SUSPENDED);
    assertThat(log()).containsExactly("a");
    assertThat(project.resume("stopped").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("a", "b");
  }

  @Test
  void anInterruptedRunWaitsForItsUserButNotUnderServe() throws SQLException {
    project.mapping("first", GATED_LOAD);
    project.mapping("second", GATED);
    project.mapping(
        "rival", "steps: [{name: s, source: {query: select 'rival' as what}, target: log}]");
    project.mapping("bystander", "steps: [{name: a, sql: select pg_sleep(0.7)}]");
    RunSummary second;
    try (Gate gate = new Gate(database)) {
      project.sluice().start("first", RunOptions.DEFAULT);
      second = project.sluice().start("second", RunOptions.DEFAULT);
      gate.awaitWaiting(2);
      project.stopWorkers();
      gate.awaitWaiting(0);
    }
    project.ageHeartbeats();

    assertThatThrownBy(() -> project.run("first"))
        .isInstanceOf(UnfinishedRunException.class)
        .hasMessageContainingAll("interrupted", "resume", "abort");
    assertThatThrownBy(() -> project.run("rival"))
        .isInstanceOf(UnfinishedRunException.class)
        .hasMessageContainingAll("'first'", "loading log");
    assertThat(project.run("bystander").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).isEmpty();
    assertThat(project.resume("first").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("row");
    project.start(Sluice.Builder::serving);
    awaitStatus(second, Status.SUCCESS);
    assertThat(log()).containsExactly("a", "b", "row");
  }

  @Test
  void runsThatAreUnderWayTakeTurns() throws SQLException {
    project.mapping("turns", GATED_LOAD);
    List<RunSummary> runs = new ArrayList<>();
    try (Gate gate = new Gate(database)) {
      runs.add(project.sluice().start("turns", RunOptions.DEFAULT));
      gate.awaitWaiting(1);
      runs.add(project.sluice().start("turns", RunOptions.DEFAULT));
      // More often than it has retries.
      eventually(
          () ->
              assertThat(project.sluice().audit().jobs(runs.get(1)))
                  .anyMatch(job -> job.attempts() > 3));
    }

    assertThat(runs).extracting(run -> project.await(run).status()).containsOnly(Status.SUCCESS);
    assertThat(log()).containsExactly("row", "row");
  }

  @Test
  void sqlThatMayHaveRunIsNotRepeatedUnasked() throws SQLException {
    project.mapping(
        "doubt",
        "steps: [{name: a, sql: \"insert into log values ('a'); commit; select %s\"}]"
            .formatted(Gate.PASS));
    RunSummary run;
    try (Gate gate = new Gate(database)) {
      run = project.sluice().start("doubt", RunOptions.DEFAULT);
      gate.awaitWaiting(1);
      database.execute("select pg_terminate_backend(%s)".formatted(gate.waiting().get(0)));
      assertThat(project.await(run).run().message())
          .contains("may or may not have run", "step 'a'");
    }

    assertThat(log()).containsExactly("a");
    assertThat(project.resume("doubt").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("a", "a");
  }

  @Test
  void resumeStartsARunWhoseStarterDiedAndOnlyOneInstanceRunsIt() {
    project.mapping("unstarted", GATED);
    RunSummary run = recordOnly("unstarted");
    project.ageHeartbeats();
    project.sluice().deploy();
    long stray =
        project
            .client()
            .newCreateInstanceCommand()
            .bpmnProcessId(project.scoped("unstarted"))
            .latestVersion()
            .variables(Map.of("runId", run.id(), "connection", "dw"))
            .execute()
            .getProcessInstanceKey();

    assertThat(project.resume("unstarted").status()).isEqualTo(Status.SUCCESS);

    eventually(() -> assertThat(new Gateway(project.client()).isGone(stray)).isTrue());
    assertThat(log()).containsExactly("a", "b");
  }

  @Test
  void resumeGivesTheResultOfARunThatDiedWhileEnding() {
    project.mapping("ending", GATED);
    RunSummary run = recordOnly("ending");
    new RunEnding(project.project().database("dw"), run.id()).finish(1, new Cancellation());

    assertThat(project.resume("ending").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).isEmpty();
  }

  @Test
  void abortNeedsNothingOfTheEngineThatStartedTheRun() throws IOException {
    String name = project.project().folder().settings().project();
    project.mapping(
        "orphan",
        """
        steps:
          - {name: load, source: {query: "select generate_series(1, 3)::text as what"}, target: log}
          - {name: wait, sql: select * from later, on_failure: suspend}
        """);
    project.run("orphan");
    project.endProcess();
    if (project.isOnCluster()) {
      project.name(TestProject.uniqueName());
    } else {
      FileSystemUtils.deleteRecursively(project.stateFolder());
    }

    assertThatThrownBy(() -> project.resume("orphan")).hasMessageContainingAll(".sluice/", "abort");
    RunResult aborted = project.sluice().abort("orphan");

    assertThat(aborted.status()).isEqualTo(Status.ABORTED);
    assertThat(aborted.committedRows()).isEqualTo(3);
    project.endProcess();
    project.name(name);
  }

  /** What a starter leaves that dies before it creates the instance. */
  private RunSummary recordOnly(String mapping) {
    Database target = project.project().prepared("dw");
    RunOpening opening =
        RunOpening.of(target, project.project().folder().mapping(mapping), RunOptions.DEFAULT);
    EngineIdentity engine =
        (project.isOnCluster()
                ? EngineIdentity.ofCluster(new Gateway(project.client()).tenant())
                : EngineIdentity.ofEmbedded(project.stateFolder()))
            .forProject(project.project().folder().settings().project());
    return project
        .sluice()
        .audit()
        .get(target.transaction(session -> opening.record(session, engine.id(), "a test")));
  }

  private void retryInOperate(RunSummary run) {
    long job = open(run).incidentJobKey();
    var search = project.client().newIncidentSearchRequest().filter(filter -> filter.jobKey(job));
    eventually(() -> assertThat(search.execute().items()).hasSize(1));
    project.client().newUpdateRetriesCommand(job).retries(1).execute();
    project
        .client()
        .newResolveIncidentCommand(search.execute().items().get(0).getIncidentKey())
        .execute();
  }

  private void awaitStatus(RunSummary run, Status status) {
    eventually(() -> assertThat(project.sluice().audit().get(run.id()).status()).isEqualTo(status));
  }

  private OpenRun open(RunSummary run) {
    return project.sluice().audit().unfinished(run.id(), "test");
  }

  private List<String> log() {
    return project.rows("select what from log order by 1");
  }
}
