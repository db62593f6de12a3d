package io.sluice.workers.runtime;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.bpmn.ProcessIds;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingReader;
import io.sluice.workers.RunListener;
import io.sluice.workers.testing.TestProject;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** Two runtimes serve one project, and each firing gives one run. */
@Timeout(90)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TriggersTest {
  private final TestProject project = TestProject.endToEnd(TestDatabase.postgresql());
  private final List<String> incidents = new CopyOnWriteArrayList<>();
  private final List<Sluice> servers = new ArrayList<>();

  @BeforeAll
  void serve() {
    project
        .database()
        .execute(
            "create table log (mapping text, what text); create table t (n int check (n < 10))");
    project.project().prepared("dw");
    RunListener listener =
        new RunListener() {
          @Override
          public void jobAnswered(String type, String answer, Duration took) {
            if (answer.equals("incident")) {
              incidents.add(type);
            }
          }
        };
    for (int i = 0; i < 2; i++) {
      servers.add(
          Sluice.builder(project.project(), project.client())
              .serving()
              .workers(TestProject.QUICK)
              .listener(listener)
              .build());
    }
  }

  @AfterAll
  void close() {
    servers.parallelStream().forEach(Sluice::close);
    project.close();
  }

  @Test
  void aScheduleFiresInItsZone() {
    ZonedDateTime first = ZonedDateTime.now(ZoneId.of("Asia/Kathmandu")).plusSeconds(3);
    project.mapping(
        "timed",
        """
        triggers: {schedule: "%d %d %d * * *", timezone: Asia/Kathmandu}
        steps: [{name: a, sql: select 1}]
        """
            .formatted(first.getSecond(), first.getMinute(), first.getHour()));

    eventually(() -> assertThat(statuses("timed")).containsExactly("success"));
  }

  @Test
  void eachFileArrivalStartsOneRun() {
    project.mapping(
        "files",
        """
        triggers: {file: in/*.csv}
        steps: [{name: s, source: {file: in/*.csv, once: true, settle: 1s}, target: t}]
        """);
    project.write("in/a.csv", "n\n1\n");
    eventually(() -> assertThat(statuses("files")).containsExactly("success"));
    project.write("in/b.csv", "n\n2\n77\n");

    eventually(() -> assertThat(statuses("files")).containsExactly("success", "warning"));
    assertThat(project.rows("select n from t order by 1")).containsExactly("1", "2");
  }

  @Test
  void aMessageAndCreateInstanceStartRunsWithParameters() {
    project.mapping(
        "asked",
        """
        triggers: {message: go}
        params: {amount: {type: "decimal(22,2)"}}
        steps: [{name: a, sql: "insert into log values ('asked', :amount)"}]
        """);
    servers.get(0).deploy();

    project
        .client()
        .newPublishMessageCommand()
        .messageName(project.scoped("go"))
        .withoutCorrelationKey()
        .variables("{\"params\": {\"amount\": \"12345678901234567890.12\"}}")
        .execute();
    Map<String, Object> variables = call("asked", Map.of("params", Map.of("amount", 1.5)));

    assertThat(variables).containsEntry("status", "success").containsKeys("runId", "steps");
    eventually(() -> assertThat(statuses("asked")).containsExactly("success", "success"));
    assertThat(project.rows("select what from log where mapping = 'asked' order by length(what)"))
        .containsExactly("1.50", "12345678901234567890.12");
  }

  @Test
  void theTemplatesRunAMappingOrOneStep() {
    project.mapping(
        "called",
        "steps: [{name: a, sql: \"insert into log values ('called', 'a')\"}, {name: b, sql: \"insert into log values ('called', 'b')\"}]");
    servers.get(0).deploy();

    assertThat(call(ProcessIds.STEP, Map.of("mapping", "called", "step", "b")))
        .containsEntry("status", "success");
    assertThat(call(ProcessIds.RUN, Map.of("mapping", "called")))
        .containsEntry("status", "success");

    assertThat(statuses("called")).containsExactly("success", "success");
    assertThat(project.rows("select what from log where mapping = 'called' order by 1"))
        .containsExactly("a", "b", "b");
  }

  @Test
  void aBadParameterOrAnOutdatedModelRaisesAnIncidentAndOpensNoRun() {
    project.mapping("edited", "steps: [{name: a, sql: select 1}]");
    long outdated =
        servers.get(0).deploy().stream()
            .filter(process -> process.processId().equals(project.scoped("edited")))
            .findFirst()
            .orElseThrow()
            .key();
    project
        .client()
        .newCreateInstanceCommand()
        .processDefinitionKey(outdated)
        .variables(Map.of("params", Map.of("unknown", 1)))
        .execute();
    eventually(() -> assertThat(incidents).containsExactly("sluice:begin"));
    project.mapping("edited", "steps: [{name: a, when: 1 = 2, sql: select 1}]");

    project.client().newCreateInstanceCommand().processDefinitionKey(outdated).execute();

    eventually(() -> assertThat(incidents).containsExactly("sluice:begin", "sluice:begin"));
    assertThat(statuses("edited")).isEmpty();
  }

  @Test
  void aScheduleNeedsDefaults() {
    Mapping mapping =
        MappingReader.read(
            "m",
            "{triggers: {schedule: 0 2 * * *}, params: {day: {type: date}}, steps: [{name: a, sql: select 1}]}");

    assertThatThrownBy(() -> Mappings.validate(project.project(), mapping, Map.of()))
        .hasMessageContainingAll("mappings/m.yaml:1", "'day' needs a default");
  }

  private Map<String, Object> call(String processId, Map<String, Object> variables) {
    return project
        .client()
        .newCreateInstanceCommand()
        .bpmnProcessId(project.scoped(processId))
        .latestVersion()
        .variables(variables)
        .withResult()
        .execute()
        .getVariablesAsMap();
  }

  private List<String> statuses(String mapping) {
    return project.rows(
        "select status from sluice.runs where mapping = '%s' order by started_at"
            .formatted(mapping));
  }
}
