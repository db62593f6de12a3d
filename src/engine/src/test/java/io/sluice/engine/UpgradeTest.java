package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.camunda.client.CamundaClient;
import io.camunda.client.api.response.ActivatedJob;
import io.camunda.client.api.search.enums.ProcessInstanceState;
import io.camunda.client.api.search.response.Incident;
import io.camunda.client.api.search.response.ProcessInstance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** State of format 1, with an instance at each kind of wait. */
class UpgradeTest {
  private static final EngineOptions OPTIONS =
      EngineOptions.defaults().withSearchLag(Duration.ZERO);

  @TempDir Path folder;

  @BeforeEach
  void restore() throws IOException, SQLException {
    Files.writeString(folder.resolve("engine.format"), "1\n");
    execute("runscript from 'classpath:/io/sluice/engine/state-format-1.sql'");
  }

  private void execute(String sql) throws SQLException {
    try (var database = DriverManager.getConnection("jdbc:h2:" + folder.resolve("engine"));
        var statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  private static List<ProcessInstance> running(CamundaClient client) {
    var search = client.newProcessInstanceSearchRequest();
    return search.filter(filter -> filter.state(ProcessInstanceState.ACTIVE)).execute().items();
  }

  @Test
  void everyInstanceIsFoundAndGoesOnToItsEnd() {
    try (var engine = EmbeddedEngine.start(folder, OPTIONS);
        var connection = new Connection(engine)) {
      assertThat(running(connection.client))
          .extracting(ProcessInstance::getProcessDefinitionId, ProcessInstance::getHasIncident)
          .containsExactly(
              tuple("caller", true),
              tuple("child", true),
              tuple("caller", false),
              tuple("child", false),
              tuple("waiting", false),
              tuple("choice", true),
              tuple("single", false));
    }
    assertThat(folder.resolve("engine.format")).hasContent("2");

    try (var engine = EmbeddedEngine.start(folder, OPTIONS);
        var connection = new Connection(engine)) {
      CamundaClient client = connection.client;
      List<Incident> incidents = client.newIncidentSearchRequest().execute().items();
      assertThat(incidents.get(0).getErrorMessage()).contains("The disk is full");
      client.newUpdateRetriesCommand(incidents.get(0).getJobKey()).retries(1).execute();
      client
          .newSetVariablesCommand(incidents.get(1).getProcessInstanceKey())
          .variable("n", 1)
          .execute();
      incidents.forEach(it -> client.newResolveIncidentCommand(it.getIncidentKey()).execute());
      client.newPublishMessageCommand().messageName("go").correlationKey("k").execute();

      assertThat(finish(connection, "load", "run")).containsExactly("failed", "open");
      assertThat(finish(connection, "after", "run")).containsExactly("failed", "open");
      assertThat(finish(connection, "chosen", "n")).containsExactly(1);
      assertThat(finish(connection, "received", "key")).containsExactly("k");
      assertThat(finish(connection, "begun", "n")).containsExactly(1);
      assertThat(finish(connection, "begun", "n")).as("the buffered message").containsExactly(2);
      assertThat(running(client)).isEmpty();
      connection.start("child", Map.of());
      assertThat(connection.take("load").getTenantId()).isEqualTo("<default>");
    }
  }

  @Test
  void anUpgradeThatWasKilledBeforeItsCommitIsDoneAgain() throws IOException, SQLException {
    Files.writeString(folder.resolve("engine.format"), "2\n");
    execute("create table engine_format (version int not null)");

    try (var engine = EmbeddedEngine.start(folder, OPTIONS);
        var connection = new Connection(engine)) {
      assertThat(running(connection.client)).hasSize(7);
      assertThat(finish(connection, "load", "run")).containsExactly("open");
    }
  }

  /** Completes the jobs of the type, and returns the variable as each saw it. */
  private static List<Object> finish(Connection connection, String type, String variable) {
    List<ActivatedJob> jobs = connection.offered(type);
    jobs.forEach(job -> connection.complete(job, Map.of()));
    return jobs.stream().map(job -> job.getVariable(variable)).toList();
  }
}
