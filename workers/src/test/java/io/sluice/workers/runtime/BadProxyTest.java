package io.sluice.workers.runtime;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.testing.Gate;
import io.sluice.workers.testing.HttpProxy;
import io.sluice.workers.testing.HttpProxy.Fate;
import io.sluice.workers.testing.TestCluster;
import io.sluice.workers.testing.TestProject;
import io.sluice.workers.testing.Transport;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/**
 * Whatever stands between Sluice and a cluster's REST API, no run is lost and the cause is named.
 */
@Timeout(90)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Slow
class BadProxyTest {
  private static final String LOAD =
      "steps: [{name: s, source: {query: \"select 'row' as what from (select %s) g\"}, target: log}]"
          .formatted(Gate.PASS);
  private static final String SUSPENDING =
      "steps: [{name: a, sql: insert into log select what from later, on_failure: suspend}]";
  private static final String CREATE = "/v2/process-instances";

  private final HttpProxy proxy = new HttpProxy(TestCluster.local().rest());
  private final TestProject project =
      new TestProject(
          TestDatabase.postgresql(),
          TestProject.uniqueName(),
          () -> TestCluster.local().client(Transport.REST).restAddress(proxy.address()).build());

  @BeforeEach
  void reset() {
    proxy.decide(path -> Fate.PASS);
    project.database().execute("drop table if exists log, later; create table log (what text)");
    project.mapping("load", LOAD);
    project.start(builder -> builder);
  }

  @AfterAll
  void close() {
    try (proxy) {
      project.close();
    }
  }

  @Test
  void noAnswerButTheEnginesMeansThatAnInstanceIsGone() throws SQLException {
    Map<Fate, String> causes = new LinkedHashMap<>();
    causes.put(Fate.HTML_404, "is not Camunda's API.*HTTP 404");
    causes.put(Fate.PROBLEM_404, "is not Camunda's API.*HTTP 404, Not Found");
    causes.put(Fate.LOGIN_PAGE, "is not Camunda's API.*HTTP 200");
    causes.put(Fate.TOO_MANY, "unreachable or busy.*HTTP 429");
    causes.put(Fate.BAD_GATEWAY, "unreachable or busy.*HTTP 502");
    causes.put(Fate.REQUEST_LOST, "unreachable or busy.*[Cc]onnection.*");
    causes.put(Fate.UNAUTHORIZED, "refuses this client.*camunda.client.auth.*HTTP 401");
    RunSummary run;
    try (Gate gate = new Gate(project.database())) {
      run = project.sluice().start("load", RunOptions.DEFAULT);
      gate.awaitWaiting(1);

      proxy.decide(path -> Fate.EMPTY_404);
      eventually(
          () ->
              assertThat(project.sluice().problems().get("Sweeping 'dw'"))
                  .contains(proxy.address().getAuthority(), "HTTP 404"));
      assertThat(project.sluice().isHealthy()).isFalse();
      causes.forEach(
          (fate, cause) -> {
            proxy.decide(path -> fate);
            assertThatThrownBy(() -> project.sluice().resume(run.id()), "%s", fate)
                .hasMessageMatching("Cannot look for the process instance: .*" + cause);
          });

      assertThat(gate.waiting()).hasSize(1);
      proxy.decide(path -> Fate.PASS);
    }

    assertThat(project.await(run).status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("row");
  }

  @Test
  void aSlowAnswerAboutItsFormerInstanceDoesNotAbortAResumedRun() throws SQLException {
    project.mapping(
        "fails",
        """
        steps:
          - {name: a, sql: select %1$s}
          - {name: b, sql: "insert into log select what from later, (select %1$s) g"}
        """
            .formatted(Gate.PASS));
    AtomicInteger looks = new AtomicInteger();
    CompletableFuture<Fate> firstLook = new CompletableFuture<>();
    proxy.decide(
        path ->
            path.endsWith("/variables") && looks.incrementAndGet() == 1
                ? firstLook.join()
                : Fate.PASS);
    RunSummary run;
    try (Gate gate = new Gate(project.database())) {
      run = project.sluice().start("fails", RunOptions.DEFAULT);
      gate.awaitWaiting(1);
      eventually(() -> assertThat(looks).hasValue(1));
    }
    assertThat(project.await(run).status()).isEqualTo(Status.ERROR);
    project.database().execute("create table later as select 'x' as what");

    try (Gate gate = new Gate(project.database())) {
      project.sluice().resume("fails");
      gate.awaitWaiting(1);
      firstLook.complete(Fate.PASS);
      eventually(() -> assertThat(looks).hasValueGreaterThan(1));
    }

    assertThat(project.await(run).status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("x");
  }

  @Test
  void aRunLoadsItsRowsOnceThoughEveryKindOfFaultHitsItsAnswers() {
    Queue<Fate> fates = new ConcurrentLinkedQueue<>();
    for (Fate fate :
        List.of(
            Fate.EMPTY_404,
            Fate.ANSWER_LOST,
            Fate.LOGIN_PAGE,
            Fate.BAD_GATEWAY,
            Fate.REQUEST_LOST,
            Fate.PROBLEM_404)) {
      fates.addAll(List.of(fate, Fate.PASS));
    }
    proxy.decide(path -> path.endsWith("/completion") ? next(fates) : Fate.PASS);

    assertThat(project.run("load").status()).isEqualTo(Status.SUCCESS);
    assertThat(fates).isEmpty();
    assertThat(log()).containsExactly("row");
  }

  @Test
  void aStartOutlastsBackpressureAndALostAnswer() {
    project.sluice().deploy();
    Queue<Fate> fates =
        new ConcurrentLinkedQueue<>(List.of(Fate.BAD_GATEWAY, Fate.TOO_MANY, Fate.ANSWER_LOST));
    proxy.decide(path -> path.equals(CREATE) ? next(fates) : Fate.PASS);

    assertThat(project.run("load").status()).isEqualTo(Status.SUCCESS);
    assertThat(fates).isEmpty();
    assertThat(log()).containsExactly("row");
  }

  /** A job that a poll of the first process took would wait for an hour. */
  @Test
  void aRunJustAfterAnotherProcessHasEndedDoesNotStall() {
    WorkerSettings slow = new WorkerSettings(8, Duration.ofHours(1), Duration.ZERO);
    for (int process = 0; process < 2; process++) {
      project.start(builder -> builder.workers(slow));
      assertThat(project.run("load").status()).isEqualTo(Status.SUCCESS);
      project.endProcess();
    }
  }

  @Test
  void aSearchThatIsNotAllowedIsNamedAndTheRunStaysSuspended() {
    project.mapping("waits", SUSPENDING);
    RunSummary run = project.run("waits").run();
    project.database().execute("create table later as select 'x' as what");

    proxy.decide(path -> path.endsWith("/search") ? Fate.FORBIDDEN : Fate.PASS);
    assertThatThrownBy(() -> project.resume("waits"))
        .hasMessageContainingAll("READ_PROCESS_INSTANCE", "HTTP 403");
    assertThat(project.sluice().audit().get(run.id()).status()).isEqualTo(Status.SUSPENDED);

    proxy.decide(path -> Fate.PASS);
    assertThat(project.resume("waits").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("x");
  }

  private static Fate next(Queue<Fate> fates) {
    return Objects.requireNonNullElse(fates.poll(), Fate.PASS);
  }

  private List<String> log() {
    return project.rows("select what from log");
  }
}
