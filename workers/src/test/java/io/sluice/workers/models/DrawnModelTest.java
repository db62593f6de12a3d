package io.sluice.workers.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.sluice.bpmn.ErrorCodes;
import io.sluice.bpmn.MappingCompiler;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Models that people draw: the three element templates, and the approval example. */
@Slow
class DrawnModelTest extends ModelCase {
  private static final String STEPS =
      """
      params: {n: {type: integer, default: 1}}
      pre: {sql: insert into log values ('pre')}
      steps:
        - {name: load, source: {query: "select :n as n"}, target: t, errors: {policy: load_and_fail}}
        - {name: note, sql: "insert into log values ('note ' || :n)"}
      post:
        - {sql: insert into log values ('fine')}
        - {sql: insert into log values ('alert'), when: on_error}
      """;

  @BeforeAll
  void serve() {
    project.serve();
  }

  @Test
  void runMappingReturnsTheRun() {
    project.mapping("1st", STEPS);
    draw("caller", callerOf("1st", Map.of("Parameters", "={n: wanted}", "Status", "outcome")));

    JsonNode variables = finish(start("caller", Map.of("wanted", 7, "runId", "of the caller")));

    assertThat(variables.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("wanted", "runId", "outcome", "steps");
    assertThat(variables.get("outcome").asText()).isEqualTo("success");
    assertThat(variables.at("/steps/load/inserted").asInt()).isEqualTo(1);
    assertThat(runs("1st"))
        .extracting(RunSummary::id)
        .containsExactly(variables.get("runId").asText());
    assertThat(log()).containsExactly("pre", "note 7", "fine");
  }

  @Test
  void runMappingThrowsWithTheCountsOfAFailedRun() {
    project.mapping("failing", STEPS);
    draw("caller", callerOf("failing", Map.of("Parameters", "={n: 77}")));

    JsonNode variables = finish(start("caller", Map.of()));

    assertThat(variables.at("/caught/status").asText()).isEqualTo("error");
    assertThat(variables.at("/caught/steps/load/rejected").asInt()).isEqualTo(1);
    assertThat(runs("failing"))
        .extracting(RunSummary::id)
        .containsExactly(variables.at("/caught/runId").asText());
    assertThat(log()).containsExactly("pre", "alert");
  }

  @Test
  void runMappingCanRunDry() {
    project.mapping("dry", STEPS);
    draw("caller", callerOf("dry", Map.of("Mode", "dry_run")));

    assertThat(finish(start("caller", Map.of())).at("/steps/load/inserted").asInt()).isEqualTo(1);
    assertThat(column("select n from t")).isEmpty();
    assertThat(log()).isEmpty();
  }

  @Test
  void theTemplateOfALoadStepKeepsAHistory() {
    execute("create table d (id int, city text, valid_from date, valid_to date)");
    project.mapping(
        "versions",
        """
        steps:
          - name: load
            source: {query: "select * from (values (1, 'B', date '2024-01-05'), (1, 'A', date '2024-01-01')) v (id, city, day)"}
            target: d
            strategy: history
            key: [id]
            history: {at: day, from: valid_from, to: valid_to}
        """);
    draw(
        "caller",
        Bpmn.createExecutableProcess("caller")
            .startEvent()
            .callActivity("load", Template.loadStep("versions", "load"))
            .endEvent()
            .done());

    assertThat(finish(start("caller", Map.of())).at("/steps/load/updated").asInt()).isEqualTo(1);
    assertThat(column("select concat(city, valid_to) from d order by valid_from"))
        .containsExactly("A2024-01-05", "B");
  }

  @Test
  void inAnyOtherModelEachStepIsARunOfItsOwn() {
    project.mapping("single", STEPS);
    draw(
        "caller",
        Bpmn.createExecutableProcess("caller")
            .startEvent()
            .callActivity("load", Template.loadStep("single", "load"))
            .callActivity(
                "note",
                Template.apply(
                    "Sluice SQL step",
                    Map.of(
                        "Mapping",
                        "single",
                        "Step",
                        "note",
                        "Parameters",
                        "={n: steps.load.inserted + 1}")))
            .callActivity("again", Template.loadStep("single", "load"))
            .boundaryEvent(
                "failed",
                event ->
                    event.error(ErrorCodes.STEP_FAILED).zeebeOutputExpression("result", "caught"))
            .endEvent()
            .done());

    JsonNode variables = finish(start("caller", Map.of()));

    assertThat(variables.get("steps").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("load", "note");
    assertThat(variables.at("/caught/rejected").asInt()).isEqualTo(1);
    assertThat(runs("single"))
        .extracting(RunSummary::status)
        .containsExactly(Status.ERROR, Status.SUCCESS, Status.SUCCESS);
    assertThat(log()).containsExactly("note 2");
  }

  @Test
  void drawnStepsReplaceTheGeneratedOnesInsideOneRun() {
    project.mapping("drawn", STEPS);
    draw(
        "drawn",
        Bpmn.createExecutableProcess("drawn")
            .startEvent()
            .callActivity("note", Template.sqlStep("drawn", "note"))
            .callActivity("load", Template.loadStep("drawn", "load"))
            .endEvent()
            .done());

    RunResult whole = project.run("drawn", RunOptions.DEFAULT.withParam("n", "3"));
    RunResult from = project.run("drawn", RunOptions.DEFAULT.withParam("n", "4").withFrom("load"));
    JsonNode failed = finish(start("drawn", Map.of("params", Map.of("n", 77))));

    assertThat(whole.steps()).extracting(StepResult::status).containsOnly(Status.SUCCESS);
    assertThat(from.steps())
        .extracting(StepResult::status)
        .containsExactly(Status.SUCCESS, Status.SKIPPED);
    assertThat(failed.get("status").asText()).isEqualTo("error");
    assertThat(runs("drawn")).hasSize(3);
    assertThat(log())
        .containsExactly("pre", "note 3", "fine", "pre", "fine", "pre", "note 77", "alert");
  }

  @Test
  void postSeesAFailureThatTheDrawingCaught() {
    project.mapping("caught", STEPS);
    draw(
        "caught",
        Bpmn.createExecutableProcess("caught")
            .startEvent()
            .callActivity("note", Template.sqlStep("caught", "note"))
            .callActivity("load", Template.loadStep("caught", "load"))
            .boundaryEvent("failed", event -> event.error(ErrorCodes.STEP_FAILED))
            .endEvent()
            .done());

    assertThat(project.run("caught", RunOptions.DEFAULT.withParam("n", "77")).status())
        .isEqualTo(Status.ERROR);
    assertThat(log()).containsExactly("pre", "note 77", "alert");

    execute("create or replace table t (n int primary key)");
    assertThat(project.resume("caught").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("pre", "note 77", "alert", "fine");
    assertThat(column("select n from t")).containsExactly("77");
  }

  @Test
  void anEditedCopyOfTheGeneratedModelRuns() {
    project.mapping("edited", STEPS);
    String generated = MappingCompiler.compile(project.project().folder().mapping("edited")).text();
    project.write("bpmn/edited.bpmn", generated.replace("=skipTo = null or", "=false and"));

    assertThat(project.run("edited").steps())
        .extracting(StepResult::status)
        .containsExactly(Status.SKIPPED, Status.SUCCESS);
  }

  @Test
  void whatADryRunCallsIsDryToo() {
    project.mapping("outer", "steps: [{name: own, sql: select * from absent}]");
    project.mapping("inner", STEPS);
    draw(
        "outer",
        Bpmn.createExecutableProcess("outer")
            .startEvent()
            .callActivity("step", Template.loadStep("inner", "load"))
            .callActivity(
                "run", Template.runMapping(Map.of("Mapping", "inner", "Run id", "innerRun")))
            .callActivity("own", Template.sqlStep("outer", "own"))
            .endEvent()
            .done());

    project.run("outer", RunOptions.DEFAULT.withMode(Mode.DRY_RUN));

    assertThat(runs("inner"))
        .extracting(RunSummary::mode)
        .containsExactly(Mode.DRY_RUN, Mode.DRY_RUN);
    assertThat(column("select n from t")).isEmpty();
    assertThat(log()).isEmpty();
  }

  @Test
  void aFailedRunIsNotResumedThroughADrawingThatDoesOtherWork() {
    project.mapping("busy", "steps: [{name: own, sql: select * from absent}]");
    project.mapping("helper", "steps: [{name: s, sql: insert into log values ('helper')}]");
    draw(
        "busy",
        Bpmn.createExecutableProcess("busy")
            .startEvent()
            .callActivity(
                "run", Template.runMapping(Map.of("Mapping", "helper", "Run id", "innerRun")))
            .callActivity("own", Template.sqlStep("busy", "own"))
            .endEvent()
            .done());

    assertThat(project.run("busy").status()).isEqualTo(Status.ERROR);

    assertThatThrownBy(() -> project.resume("busy"))
        .hasMessageContainingAll("bpmn/busy.bpmn", "would run twice", "--from");
    assertThat(log()).containsExactly("helper");
  }

  @Test
  void theApprovalExampleWaitsUntilNoRowIsRejected() throws IOException {
    for (String file :
        List.of(
            "mappings/setup.yaml",
            "mappings/orders.yaml",
            "data/orders.csv",
            "bpmn/approve-orders.bpmn")) {
      project.write(file, Files.readString(Path.of("../examples/approval", file)));
    }
    project.run("setup");
    project.sluice().deploy();

    var instance = start("approve-orders", Map.of());
    approve(warnedRun(1));
    RunSummary replay = warnedRun(2);
    assertThat(column("select id from orders order by id")).containsExactly("1", "3");
    assertThat(instance.isDone()).isFalse();
    new ErrorEditor(project.project(), project.project().folder().mapping("orders"), "steward")
        .fix(Selection.OPEN, Map.of("quantity", "2"));
    approve(replay);

    assertThat(finish(instance).at("/steps/orders/inserted").asInt()).isEqualTo(1);
    assertThat(column("select quantity from orders order by id")).containsExactly("10", "2", "5");
  }

  private RunSummary warnedRun(int number) {
    return await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> runs("orders"),
            runs -> runs.size() == number && runs.get(0).status() == Status.WARNING)
        .get(0);
  }

  private void approve(RunSummary run) {
    project
        .client()
        .newPublishMessageCommand()
        .messageName(project.scoped("orders-approved"))
        .correlationKey(run.id())
        .execute();
  }

  private static BpmnModelInstance callerOf(String mapping, Map<String, String> fields) {
    Map<String, String> all = new HashMap<>(fields);
    all.put("Mapping", mapping);
    return Bpmn.createExecutableProcess("caller")
        .startEvent()
        .callActivity("run", Template.runMapping(all))
        .boundaryEvent(
            "failed",
            event ->
                event
                    .error(ErrorCodes.FAILED)
                    .zeebeOutputExpression(
                        "{runId: runId, status: status, steps: steps}", "caught"))
        .endEvent()
        .done();
  }

  private void draw(String file, BpmnModelInstance model) {
    project.write("bpmn/" + file + ".bpmn", Bpmn.convertToString(model));
    project.sluice().deploy();
  }

  /** Newest first. */
  private List<RunSummary> runs(String mapping) {
    return project.sluice().audit().runs(mapping, 0, 10);
  }
}
