package io.sluice.workers.models;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.camunda.client.api.CamundaFuture;
import io.camunda.client.api.response.ProcessInstanceResult;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.run.RunResult;
import io.sluice.workers.testing.TestProject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** A project on DuckDB, with a table {@code t} of numbers below 10 and a table {@code log}. */
@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ModelCase {
  final TestProject project = TestProject.endToEnd(TestDatabase.duckdb());

  @BeforeEach
  void createTables() {
    execute("create or replace table t (n int primary key check (n < 10))");
    execute("create or replace table log (what text)");
  }

  @AfterAll
  void closeProject() {
    project.close();
  }

  void execute(String sql) {
    project.project().database("dw").write(session -> session.execute(sql));
  }

  List<String> column(String query) {
    return project
        .project()
        .database("dw")
        .read(session -> session.list(query, row -> row.getString(1)));
  }

  /** In the order in which it was written. */
  List<String> log() {
    return column("select what from log order by rowid");
  }

  /** Starts a process as any Camunda client would. */
  CamundaFuture<ProcessInstanceResult> start(String processId, Map<String, Object> variables) {
    return project
        .client()
        .newCreateInstanceCommand()
        .bpmnProcessId(project.scoped(processId))
        .latestVersion()
        .variables(variables)
        .withResult()
        .requestTimeout(Duration.ofSeconds(30))
        .send();
  }

  /** The variables that the process ends with. */
  static JsonNode finish(CamundaFuture<ProcessInstanceResult> instance) {
    return new ObjectMapper().valueToTree(instance.join().getVariablesAsMap());
  }

  /** Each step's name and status. */
  static List<String> steps(RunResult result) {
    return result.steps().stream().map(step -> step.name() + " " + step.status().label()).toList();
  }
}
