package io.sluice.workers.runtime;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.camunda.client.CamundaClient;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOpening;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunSummary;
import io.sluice.engine.EmbeddedEngine;
import io.sluice.engine.EngineOptions;
import io.sluice.workers.RunListener;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.testing.TestCluster;
import io.sluice.workers.testing.TestProject;
import io.sluice.workers.testing.Transport;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Projects with equal mapping names on one cluster, whose deployments and searches lag. Each test
 * has a tenant to itself.
 */
@Timeout(90)
@Slow
class SharedClusterTest {
  private static final Duration SEARCH_LAG = Duration.ofMillis(1500);
  private static final String WAITS =
      "steps: {name: a, sql: select * from later, on_failure: suspend}";

  private static final WorkerSettings IMPATIENT =
      new WorkerSettings(0, Duration.ofSeconds(1), Duration.ZERO);

  private static EmbeddedEngine engine;

  private final List<TestProject> projects = new ArrayList<>();
  private final String tenant = TestProject.uniqueName();

  @BeforeAll
  static void start(@TempDir Path state) {
    engine =
        EmbeddedEngine.start(
            state,
            EngineOptions.defaults()
                .withMultiTenancy()
                .withDeploymentLag(Duration.ofMillis(100))
                .withSearchLag(SEARCH_LAG));
  }

  @AfterEach
  void closeProjects() {
    projects.parallelStream().forEach(TestProject::close);
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @Test
  void aSecondProjectStopsUntilItHasANameOfItsOwn() {
    TestProject prod = project(null, "prod");
    TestProject dev = project(null, "dev");
    List<Deployed> deployed = prod.serve().deploy();

    assertThatThrownBy(() -> dev.run("sales"))
        .hasMessageContainingAll("Another project (with the mappings sales)", "`project: dev`");
    assertThatThrownBy(dev::serve).hasMessageContaining("Another project");
    eventually(() -> assertThat(dev.sluice().isHealthy()).isFalse());
    assertThat(dev.sluice().audit().runs(null, 0, 10)).isEmpty();
    assertThat(prod.sluice().deploy()).isEqualTo(deployed);

    dev.endProcess();
    dev.name("dev");
    dev.serve();
    assertThat(dev.run("sales").status()).isEqualTo(Status.SUCCESS);
    publish(prod, "arrived");
    eventually(() -> assertThat(log(prod)).containsExactly("prod"));
    publish(prod, "dev.arrived");
    eventually(() -> assertThat(log(dev)).containsExactly("dev", "dev"));
    assertThat(log(prod)).containsExactly("prod");
  }

  @Test
  void takingOverTurnsTheFormerOwnerAway() {
    TestProject former = project("dw", "former");
    TestProject next = project("dw", "next");
    former.sluice().deploy();
    former.stopWorkers();
    assertThatThrownBy(() -> next.run("sales")).hasMessageContaining("under the name 'dw'");

    next.sluice().takeOver();

    assertThat(next.run("sales").status()).isEqualTo(Status.SUCCESS);
    assertThatThrownBy(() -> former.run("sales")).hasMessageContaining("Another project");
  }

  @ParameterizedTest
  @EnumSource
  void eachTenantsJobsGoToItsOwnProject(Transport transport) {
    TestProject north = project(null, "north", transport, tenant + "n");
    TestProject south = project(null, "south", transport, tenant + "s");
    north.serve();

    assertThat(south.run("sales").status()).isEqualTo(Status.SUCCESS);
    assertThat(north.run("sales").status()).isEqualTo(Status.SUCCESS);
    assertThat(log(north)).containsExactly("north");
    assertThat(log(south)).containsExactly("south");
  }

  @Test
  void aJobOfAnotherProjectsRunIsHandedBackUntouched() {
    List<String> answers = new CopyOnWriteArrayList<>();
    TestProject project = project(null, "own");
    project.start(
        builder ->
            builder
                .serving()
                .listener(
                    new RunListener() {
                      @Override
                      public void jobAnswered(String type, String answer, Duration took) {
                        answers.add(answer);
                      }
                    }));
    project.run("sales");
    answers.clear();

    for (String connection : List.of("dw", "theirs")) {
      create(
          project,
          Map.of("mapping", "sales", "runId", "run of " + connection, "connection", connection));
    }
    eventually(() -> assertThat(answers).hasSizeGreaterThanOrEqualTo(2));
    project.stopWorkers();

    assertThat(answers).containsOnly("handed_back");
    assertThat(
            project
                .client()
                .newActivateJobsCommand()
                .jobType("sluice:begin")
                .maxJobsToActivate(1)
                .tenantId(tenant)
                .execute()
                .getJobs())
        .singleElement()
        .satisfies(job -> assertThat(job.getRetries()).isEqualTo(3))
        .satisfies(
            job ->
                assertThat(job.getVariablesAsMap())
                    .containsOnlyKeys("mapping", "runId", "connection"));
  }

  @Test
  void runsAreNotAbortedBecauseAnotherClusterDoesNotKnowThem() {
    AtomicBoolean astray = new AtomicBoolean();
    try (TestProject project = onTwoClusters(astray)) {
      RunSummary run = project.run("waits").run();
      project.endProcess();

      astray.set(true);
      project.start(builder -> builder.workers(IMPATIENT));
      assertThatThrownBy(() -> project.run("waits")).hasMessageContaining("belongs to another");
      assertThat(project.sluice().audit().get(run.id()).status()).isEqualTo(Status.SUSPENDED);

      project.sluice().takeOver();
      eventually(
          () -> assertThatCode(() -> project.sluice().resume("waits")).doesNotThrowAnyException());
      assertThat(project.sluice().audit().get(run.id()).status()).isEqualTo(Status.ABORTED);
    }
  }

  @Test
  void theClusterThatAProjectHasLeftAbortsNoneOfItsLaterRuns() {
    AtomicBoolean onFormer = new AtomicBoolean(true);
    try (TestProject project = onTwoClusters(onFormer)) {
      project.sluice().deploy();
      project.endProcess();

      onFormer.set(false);
      project.start(builder -> builder.workers(IMPATIENT));
      assertThatThrownBy(() -> project.run("waits")).hasMessageContaining("belongs to another");
      project.start(builder -> builder).takeOver();
      RunSummary run = project.run("waits").run();
      project.endProcess();

      onFormer.set(true);
      assertThatThrownBy(() -> project.run("waits"))
          .hasMessageContaining("before it moved to another cluster");
      assertThat(project.sluice().audit().get(run.id()).status()).isEqualTo(Status.SUSPENDED);
    }
  }

  @Test
  void anIncidentThatTheSearchStillShowsDoesNotSuspendAResumedRun() throws SQLException {
    TestProject project =
        new TestProject(TestDatabase.postgresql(), null, () -> client(Transport.REST, tenant));
    projects.add(project);
    project.mapping("waits", WAITS);
    project.run("waits");
    project
        .database()
        .execute(
            "create view later as select pg_sleep(%d / 1000.0)::text"
                .formatted(SEARCH_LAG.toMillis()));

    assertThat(project.resume("waits").status()).isEqualTo(Status.SUCCESS);
  }

  /** The models are those that release 0.1.0 deployed for the mapping, less their diagrams. */
  @Test
  void aRunThatTheLastReleaseStartedFinishes() {
    TestProject project = project(null, "unused");
    project.mapping(
        "sales",
        """
        steps:
          - {name: load, source: {query: "select 'row' as what"}, target: log, strategy: append}
          - {name: note, sql: insert into log values ('note')}
        """);
    for (String model : List.of("sluice.append.bpmn", "sales.bpmn")) {
      project
          .client()
          .newDeployResourceCommand()
          .addResourceFromClasspath("release-0.1.0/" + model)
          .execute();
    }
    Database database = project.project().prepared("dw");
    RunOpening opening =
        RunOpening.of(database, project.project().folder().mapping("sales"), RunOptions.DEFAULT);
    String runId = database.transaction(session -> opening.record(session, "cluster", "a test"));
    eventually(
        () ->
            assertThatCode(
                    () ->
                        create(
                            project,
                            Map.of("mapping", "sales", "runId", runId, "connection", "dw")))
                .doesNotThrowAnyException());

    Sluice sluice = project.serve();

    assertThat(project.await(sluice.audit().get(runId)).status()).isEqualTo(Status.SUCCESS);
    assertThat(log(project)).containsExactly("note", "row");
  }

  /** Each of its processes reaches this class's engine if the flag is set, or else another. */
  private static TestProject onTwoClusters(AtomicBoolean here) {
    TestProject project =
        new TestProject(
            TestDatabase.duckdb(),
            TestProject.uniqueName(),
            () ->
                (here.get() ? TestCluster.of(engine) : TestCluster.local())
                    .client(Transport.REST)
                    .build());
    project.mapping("waits", WAITS);
    return project;
  }

  private TestProject project(String name, String says) {
    return project(name, says, Transport.REST, tenant);
  }

  private TestProject project(String name, String says, Transport transport, String inTenant) {
    TestProject project =
        new TestProject(TestDatabase.postgresql(), name, () -> client(transport, inTenant));
    projects.add(project);
    project.database().execute("create table log (what text)");
    project.mapping(
        "sales",
        "{triggers: {message: arrived}, steps: {name: s, source: {query: select '%s' as what}, target: log}}"
            .formatted(says));
    return project;
  }

  private static CamundaClient client(Transport transport, String tenant) {
    return TestCluster.of(engine).client(transport).defaultTenantId(tenant).build();
  }

  private static void create(TestProject project, Map<String, String> variables) {
    project
        .client()
        .newCreateInstanceCommand()
        .bpmnProcessId("sales")
        .latestVersion()
        .variables(variables)
        .execute();
  }

  private static void publish(TestProject through, String message) {
    through
        .client()
        .newPublishMessageCommand()
        .messageName(message)
        .withoutCorrelationKey()
        .execute();
  }

  private static List<String> log(TestProject project) {
    return project.rows("select what from log order by 1");
  }
}
