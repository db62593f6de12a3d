package io.sluice.workers;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ProcessInstanceResult;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.Json;
import io.sluice.core.Traces;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.testing.TestProject;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Marked values on the failure paths: the audit trail has them, and the engine does not. */
@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DisclosureTest {
  private static final String MARK = "MARKED";

  private final TestProject project = new TestProject(TestDatabase.postgresql());
  private int mappings;

  @BeforeAll
  void start() {
    project
        .database()
        .execute(
            """
            create table src as select 'MARKED' as word;
            create table t (n int primary key); create table words (word text);
            create function deadlock() returns trigger language plpgsql as $$ begin
              raise exception 'busy with %', new.word using errcode = '40P01'; end $$;
            create trigger deadlock before insert on words for each row execute function deadlock()""");
    project.write("bad.csv", "n\nMARKED\n");
    project.write("headless.csv", "MARKED,MARKED\n1,2\n");
    project.serve();
  }

  @AfterAll
  void close() {
    project.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pre: {sql: select word::int from src}, steps: [{name: s, sql: select 1}]",
        "steps: [{name: s, sql: select word::int from src}]",
        "steps: [{name: s, source: {file: bad.csv}, target: t, errors: {policy: fail_and_trace}}]",
        "steps: [{name: s, source: {file: headless.csv}, target: t}]"
      })
  void variablesPointToTheMessage(String mapping) {
    String name = deploy(mapping);

    ProcessInstanceResult ended =
        project
            .client()
            .newCreateInstanceCommand()
            .bpmnProcessId(name)
            .latestVersion()
            .withResult()
            .execute();

    assertThat(ended.getVariablesAsMap()).containsEntry("status", "error");
    assertThat(ended.getVariables()).doesNotContain(MARK);
    AuditTrail audit = project.sluice().audit();
    assertThat(Json.write(audit.result(audit.runs(name, 0, 1).get(0)))).contains(MARK);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sql: select word::int from src, on_failure: suspend                       | failed in its SQL
          source: {file: bad.csv}, target: t, strategy: append, on_failure: suspend | with 1 bad row
          source: {table: src}, target: words                                       | SQLSTATE 40P01
          """)
  void anIncidentGivesTheKindOfItsCause(String step, String kind) {
    RunSummary run = project.run(deploy("steps: [{name: s, %s}]".formatted(step))).run();
    long instance =
        project
            .project()
            .database("dw")
            .read(session -> OpenRun.find(session, run.id()))
            .orElseThrow()
            .instanceKey();

    assertThat(run.message()).contains(MARK);
    eventually(
        () ->
            assertThat(project.engine().incidentsWithin(instance).values())
                .singleElement()
                .asString()
                .contains(kind, "resume", "sluice runs " + run.id())
                .doesNotContain(MARK));
  }

  @Test
  void aStackTraceHasNoMessages() {
    assertThat(
            Traces.withoutMessages(
                new IllegalStateException(MARK, new NumberFormatException(MARK))))
        .contains(
            "IllegalStateException",
            "Caused by: java.lang.NumberFormatException",
            "aStackTraceHasNoMessages")
        .doesNotContain(MARK);
  }

  private String deploy(String mapping) {
    String name = "m" + ++mappings;
    project.mapping(name, "{" + mapping + "}");
    project.sluice().deploy();
    return name;
  }
}
