package io.sluice.workers.runtime;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.engine.AccessToken;
import io.sluice.workers.testing.TestProject;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Camunda's Node client starts runs. It needs Node, so {@code node/run} runs it and {@code mvn
 * verify} does not.
 */
@Timeout(120)
class NodeClientCheck {
  @Test
  void startsRunsByMessageAndByCreateInstance() throws Exception {
    try (TestProject project = new TestProject(TestDatabase.postgresql())) {
      project.database().execute("create table log (how text)");
      project.mapping(
          "sales",
          """
          triggers: {message: sales-arrived}
          params: {how: {type: text}}
          steps: [{name: s, source: {query: "select :how as how"}, target: log}]
          """);
      project.serve();

      assertThat(node(project, "rest", project.engine().restAddress()))
          .contains("success, 1 inserted");
      assertThat(node(project, "grpc", project.engine().address())).contains("success, 1 inserted");

      eventually(
          () ->
              assertThat(project.rows("select how from log order by 1"))
                  .containsExactly(
                      "grpc create-instance",
                      "grpc message",
                      "rest create-instance",
                      "rest message"));
    }
  }

  private static String node(TestProject project, String transport, URI address) throws Exception {
    Process node =
        new ProcessBuilder(
                "node",
                "node/start-runs.js",
                transport,
                address.toString(),
                AccessToken.file(project.stateFolder()).toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(node.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(node.waitFor()).as(output).isZero();
    return output;
  }
}
