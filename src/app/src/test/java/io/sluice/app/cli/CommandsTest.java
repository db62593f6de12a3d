package io.sluice.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.app.testing.Shell;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void makeProject() {
    shell =
        new Shell(folder)
            .write("sluice.yaml", "connections: {dw: {url: 'jdbc:duckdb:dw.duckdb'}}")
            .write("a.csv", "id,n\n1,5\n2,-1\n3,7\n")
            .write(
                "mappings/m.yaml",
                """
                params: {least: {type: integer}}
                steps:
                  - {name: s, source: {file: a.csv, types: {id: integer}}, filter: "id >= :least", target: t}
                """);
    execute("create table t (id integer primary key, n integer constraint positive check (n > 0))");
  }

  @Test
  void validateReportsEveryMappingAndStartsNoEngine() {
    shell
        .write(
            "mappings/typo.yaml",
            "steps:\n  - {name: s, source: {file: a.csv}, target: t, stratgy: append}")
        .write("mappings/later.yaml", "steps: [{name: s, source: {file: later.csv}, target: t}]");
    Shell.Result result = shell.sluice("validate", "--json");
    assertThat(result.status()).isEqualTo(2);
    JsonNode mappings = result.json().get("mappings");
    assertThat(mappings.findValuesAsText("valid")).containsExactly("true", "true", "false");
    assertThat(mappings.at("/0/warnings/0").asText()).contains("later.csv");
    assertThat(mappings.at("/2/error").asText()).contains("typo.yaml", "strategy");
    assertThat(shell.sluice("validate", "m").status()).isZero();
    assertThat(folder.resolve(".sluice")).isDirectoryNotContaining("glob:**/engine*");
  }

  @Test
  void planBpmnAndSchemaShowWhatWouldRun() {
    assertThat(shell.sluice("plan", "m").out()).contains("control_append", "n > 0", "select");
    assertThat(
            shell
                .sluice("plan", "m", "--json")
                .json()
                .at("/steps/0/load/checks")
                .findValuesAsText("kind"))
        .contains("check", "unique");

    String model = shell.sluice("bpmn", "m").out();
    assertThat(model).startsWith("<?xml");
    assertThat(shell.sluice("bpmn", "m", "-o", "out/m.bpmn").status()).isZero();
    assertThat(folder.resolve("out/m.bpmn")).hasContent(model);
    assertThat(shell.sluice("bpmn", "m", "-o", "out/m.bpmn").status()).isEqualTo(2);

    execute(shell.sluice("schema", "--print").out());
    try (Project project = Project.open(folder)) {
      assertThat(WorkSchema.exists(project.database("dw"))).isTrue();
    }
  }

  @Test
  void theExitStatusFollowsTheRun() {
    assertThat(shell.sluice("run", "m"))
        .satisfies(result -> assertThat(result.status()).isEqualTo(2))
        .satisfies(result -> assertThat(result.err()).contains("--param least="));
    assertThat(shell.sluice("run", "m", "--param", "least=1", "--dry-run").out())
        .contains("Nothing was changed");

    Shell.Result warning = shell.sluice("run", "m", "--param", "least=2", "--json");
    assertThat(warning.status()).isZero();
    ObjectNode step = (ObjectNode) warning.json().at("/steps/0");
    assertThat(step.remove("notes").get(0))
        .hasToString("{\"kind\":\"guess\",\"text\":\"a.csv: the header is on line 1 (`skip`)\"}");
    assertThat(step)
        .hasToString(
            "{'name':'s','status':'warning','message':null,'read':3,'recycled':0,'filtered':1,'inserted':1,'updated':0,'unchanged':0,'deleted':0,'rejected':1,'held':0,'superseded':0,'cleared':0}"
                .replace('\'', '"'));

    shell.write("mappings/m.yaml", "steps: [{name: s, sql: select * from nowhere}]");
    Shell.Result error = shell.sluice("run", "m");
    assertThat(error.status()).isEqualTo(1);
    assertThat(error.out()).contains("nowhere");

    JsonNode runs = shell.sluice("runs", "m", "--json").json();
    assertThat(runs.findValuesAsText("mode")).containsExactly("run", "run", "dry_run");
    assertThat(shell.sluice("runs", warning.json().get("run").asText()).out())
        .contains("errors list m");
    assertThat(shell.sluice("runs", "n").status()).isEqualTo(2);
  }

  @Test
  void aSuspendedRunIsResumedOrAborted() {
    shell.write(
        "mappings/m.yaml", "steps: [{name: s, sql: select * from later, on_failure: suspend}]");
    assertThat(shell.sluice("run", "m").status()).isEqualTo(3);
    Shell.Result refused = shell.sluice("run", "m", "--json");
    assertThat(refused.status()).isEqualTo(3);
    assertThat(refused.json().get("error").asText()).contains("resume", "abort");
    assertThat(shell.sluice("stop", "m").out()).contains("is suspended");
    assertThat(shell.sluice("abort", "m", "--json").json().get("status").asText())
        .isEqualTo("aborted");

    assertThat(shell.sluice("run", "m").status()).isEqualTo(3);
    execute("create table later (id integer)");
    assertThat(shell.sluice("resume", "m", "--json").json().get("status").asText())
        .isEqualTo("success");
  }

  @Test
  void aDatabaseOutOfReachGivesOneMessageAndRunsNothing() {
    shell.write("sluice.yaml", "connections: {dw: {url: 'jdbc:duckdb:no/such/folder/dw.duckdb'}}");
    Shell.Result result = shell.sluice("run", "m", "--param", "least=1");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("dw").doesNotContain("\tat ");
  }

  @Test
  void commandsThatStartAtTheSameMomentAllWork() throws Exception {
    ExecutorService terminals = Executors.newCachedThreadPool();
    List<Future<Shell.Result>> results = new ArrayList<>();
    for (int id = 1; id <= 3; id++) {
      shell.write(
          "mappings/m%d.yaml".formatted(id),
          "steps: [{name: s, sql: 'insert into t values (%d, 1)'}]".formatted(id));
    }
    for (String command :
        List.of("runs", "run m1", "validate", "run m2", "run m3", "errors list m")) {
      results.add(terminals.submit(() -> shell.sluice(command.split(" "))));
    }
    for (Future<Shell.Result> result : results) {
      assertThat(result.get().status()).as(result.get().toString()).isZero();
    }
    terminals.shutdown();
    assertThat(shell.sluice("runs", "--json").json().findValuesAsText("mapping"))
        .containsExactlyInAnyOrder("m1", "m2", "m3");
  }

  private void execute(String sql) {
    try (Project project = Project.open(folder)) {
      project.database("dw").write(session -> session.execute(sql));
    }
  }
}
