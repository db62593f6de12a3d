package io.sluice.workers;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Database;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.runtime.Sluice;
import io.sluice.workers.testing.TestProject;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a job is delivered again, a run leaves what it would have left. */
@Timeout(120)
@Slow
class RedeliveryTest {
  private static final String MAPPING =
      """
      pre: {sql: "insert into log values ('pre')"}
      steps:
        - {name: upsert, source: {file: a.csv}, target: t, strategy: incremental_update, errors: {recycle: true}}
        - {name: terminated, source: {file: a.csv}, target: u, errors: {max: 0}, on_failure: continue}
        - {name: note, sql: "insert into log values ('note')"}
        - {name: broken, sql: "insert into log values ('undone'); select * from absent"}
      post: {sql: "insert into log values ('post')", when: always}
      """;

  private enum Repeat {
    NEVER,
    AT_ONCE,
    TOGETHER,
    AFTER_THE_RUN
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "duckdb"})
  void everyJobDeliveredTwiceChangesNothing(String product) {
    try (TestProject project =
        new TestProject(
            product.equals("duckdb") ? TestDatabase.duckdb() : TestDatabase.postgresql())) {
      project.write("a.csv", "id,n\n1,1\n2,two\n3,3\n");
      Map<Repeat, List<Object>> outcomes = new EnumMap<>(Repeat.class);
      for (Repeat repeat : Repeat.values()) {
        outcomes.put(repeat, outcome(project, repeat));
      }

      List<Object> undisturbed = outcomes.get(Repeat.NEVER);
      assertThat(undisturbed)
          .contains(List.of("1 1", "3 3"), List.of("note", "post", "pre"), List.of("error"));
      assertThat(outcomes)
          .allSatisfy(
              (repeat, outcome) -> assertThat(outcome).as("%s", repeat).isEqualTo(undisturbed));
    }
  }

  private static List<Object> outcome(TestProject project, Repeat repeat) {
    String mapping = repeat.name().toLowerCase(Locale.ROOT);
    Database database = project.project().prepared("dw");
    for (String table :
        List.of("t (id int primary key, n int)", "u (id int, n int)", "log (what text)")) {
      database.write(
          session ->
              session.execute("drop table if exists " + table.substring(0, table.indexOf(' '))));
      database.write(session -> session.execute("create table " + table));
    }
    project.mapping(mapping, MAPPING);
    Sluice sluice =
        project.start(
            builder ->
                builder.workers(new WorkerSettings(0, Duration.ofSeconds(20), Duration.ZERO)));
    sluice.deploy();
    Gateway gateway = new Gateway(project.client());
    ConnectedEngine engine = new ConnectedEngine("test", true);
    WorkerContext context =
        new WorkerContext(
            project.project(),
            gateway,
            engine,
            new AttendedRuns(engine, true),
            new ClusterClaim(project.project(), gateway, engine, TestProject.QUICK),
            new Suspensions(project.project(), null),
            TestProject.QUICK,
            RunListener.NONE);
    List<Answer.Kind> firstAnswers = new CopyOnWriteArrayList<>();
    List<Runnable> later = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Void>> twins = new CopyOnWriteArrayList<>();
    try (Workers workers =
        new Workers(
            context,
            (caller, step) -> {
              throw new AssertionError("No step here runs a mapping");
            },
            handler ->
                job -> {
                  Runnable twin =
                      () ->
                          handler
                              .apply(copy(job))
                              .command(project.client(), job)
                              .ifPresent(command -> gateway.send("answer", command));
                  switch (repeat) {
                    case NEVER -> {}
                    case AT_ONCE -> firstAnswers.add(handler.apply(copy(job)).kind());
                    case TOGETHER ->
                        twins.add(
                            CompletableFuture.runAsync(twin, work -> new Thread(work).start()));
                    case AFTER_THE_RUN -> later.add(twin);
                  }
                  return handler.apply(job);
                })) {
      workers.start();
      project
          .client()
          .newCreateInstanceCommand()
          .bpmnProcessId(mapping)
          .latestVersion()
          .withResult()
          .execute();
      twins.forEach(CompletableFuture::join);
      later.forEach(Runnable::run);
      eventually(() -> assertThat(workers.active().count()).isZero());
    }
    if (repeat == Repeat.AT_ONCE) {
      assertThat(firstAnswers).containsOnly(Answer.Kind.COMPLETED, Answer.Kind.ERROR);
    }
    List<RunSummary> runs = sluice.audit().runs(mapping, 0, 10);
    return List.of(
        runs.stream().map(run -> run.status().label()).toList(),
        sluice.audit().result(runs.get(0)).steps().stream()
            .map(step -> List.of(step.status(), step.counts()))
            .toList(),
        sluice.audit().topReasons(runs.get(0), 10),
        column(
            database,
            "select concat(id, ' ', n) from t union all select concat(id, ' ', n) from u"),
        column(database, "select what from log"),
        column(
                database,
                "select table_name from sluice.error_stacks where mapping = '%s' order by step_name"
                    .formatted(mapping))
            .stream()
            .flatMap(
                stack ->
                    column(
                        database, "select concat(state, row_values) from " + database.work(stack))
                        .stream())
            .sorted()
            .toList(),
        database.read(session -> session.dialect().workspace().tablesStartingWith(session, "i$")));
  }

  private static Delivery copy(Delivery job) {
    return new Delivery(
        job.type(),
        job.key(),
        job.instanceKey(),
        job.retries(),
        job.headers(),
        job.variables(),
        new Cancellation());
  }

  private static List<String> column(Database database, String query) {
    return database.read(session -> session.list(query, row -> row.getString(1))).stream()
        .sorted()
        .toList();
  }
}
