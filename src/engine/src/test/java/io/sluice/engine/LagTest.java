package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.camunda.client.api.search.enums.ProcessInstanceState;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lags are so long that they never end in a test. What came before a restart has none left. */
class LagTest {
  private static final Duration ENDLESS = Duration.ofHours(1);

  @TempDir Path folder;

  /** The API description marks every search and every query by key x-eventually-consistent. */
  @Test
  void aSearchShowsWhatWasTrueBeforeTheLag() {
    EngineOptions options = EngineOptions.defaults().withSearchLag(ENDLESS);
    long instance;
    try (var engine = EmbeddedEngine.start(folder, options);
        var connection = new Connection(engine)) {
      connection.deploy(Models.twoJobs());
      instance = connection.start("p", Map.of());

      assertThat(connection.client.newProcessInstanceSearchRequest().execute().items()).isEmpty();
      assertThatThrownBy(connection.client.newProcessInstanceGetRequest(instance)::execute)
          .hasMessageContaining("NOT_FOUND");
    }

    try (var engine = EmbeddedEngine.start(folder, options);
        var connection = new Connection(engine)) {
      connection.client.newCancelInstanceCommand(instance).execute();

      assertThat(connection.client.newProcessInstanceGetRequest(instance).execute().getState())
          .isEqualTo(ProcessInstanceState.ACTIVE);
    }
  }

  /**
   * As on a partition that the deployment has not reached: github.com/camunda/camunda/issues/5648.
   */
  @Test
  void aDeploymentIsAcknowledgedBeforeItCanBeStarted() {
    try (var engine =
            EmbeddedEngine.start(folder, EngineOptions.defaults().withDeploymentLag(ENDLESS));
        var connection = new Connection(engine)) {
      connection.deploy(Models.twoJobs());

      assertThatThrownBy(() -> connection.start("p", Map.of()))
          .hasMessageContaining("not deployed");
    }

    var brief = EngineOptions.defaults().withDeploymentLag(Duration.ofMillis(1));
    try (var engine = EmbeddedEngine.start(folder, brief);
        var connection = new Connection(engine)) {
      assertThat(connection.start("p", Map.of())).isPositive();
    }
  }
}
