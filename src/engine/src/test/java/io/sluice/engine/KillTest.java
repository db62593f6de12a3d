package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.camunda.client.api.command.ClientStatusException;
import io.camunda.client.api.response.ActivatedJob;
import io.grpc.Status;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills an engine that is busy, again and again. {@code -Dsluice.kills=N} sets how often. */
@Tag("slow")
class KillTest {
  @TempDir Path folder;

  private final Set<Long> started = new HashSet<>();
  private final Set<Long> completed = new HashSet<>();

  @Test
  void nothingAcknowledgedIsLostAndLockedJobsAreOfferedAgainAtOnce() throws Exception {
    Random random = new Random(1);
    for (int kill = 0; kill < Integer.getInteger("sluice.kills", 3); kill++) {
      // A kill may also come while the engine creates its state, or recovers from the last one.
      Process booting = launch();
      Thread.sleep(200 + random.nextInt(600));
      booting.destroyForcibly().waitFor();
      Process process = launch();
      try (var connection = connectTo(process)) {
        assertThatThrownBy(() -> EmbeddedEngine.start(folder))
            .isInstanceOf(EngineInUseException.class);
        connection.deploy(Models.twoJobs());
        assertAllIsThere(connection);
        work(connection);
        CompletableFuture.delayedExecutor(random.nextInt(400), TimeUnit.MILLISECONDS)
            .execute(process::destroyForcibly);
        workUntilKilled(connection);
      } finally {
        process.destroyForcibly().waitFor();
      }
    }

    try (var engine = EmbeddedEngine.start(folder);
        var connection = new Connection(engine)) {
      assertAllIsThere(connection);
    }
    assertThat(completed).isNotEmpty();
  }

  private void work(Connection connection) {
    started.add(connection.start("p", Map.of()));
    ActivatedJob job = connection.take("a");
    connection.complete(job, Map.of("done", job.getProcessInstanceKey()));
    completed.add(job.getProcessInstanceKey());
  }

  private void workUntilKilled(Connection connection) {
    try {
      while (true) {
        work(connection);
      }
    } catch (ClientStatusException e) {
      assertThat(e.getStatusCode()).isIn(Status.Code.UNAVAILABLE, Status.Code.UNKNOWN);
    }
  }

  /** Locks every job for an hour, so the next round shows that a restart frees them. */
  private void assertAllIsThere(Connection connection) {
    List<Long> found = new ArrayList<>();
    for (ActivatedJob job : connection.offered("b")) {
      assertThat(job.getVariable("done")).isEqualTo(job.getProcessInstanceKey());
      found.add(job.getProcessInstanceKey());
    }
    assertThat(found).containsAll(completed);
    connection.offered("a").forEach(job -> found.add(job.getProcessInstanceKey()));
    assertThat(found).containsAll(started).doesNotHaveDuplicates();
  }

  private Connection connectTo(Process engine) throws IOException {
    URI grpc = URI.create(engine.inputReader().readLine());
    URI rest = URI.create(engine.inputReader().readLine());
    return new Connection(Clients.of(grpc, rest, AccessToken.of(folder)));
  }

  private Process launch() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            EngineMain.class.getName(),
            folder.toString())
        .redirectError(
            ProcessBuilder.Redirect.appendTo(Path.of("target", "killed-engines.log").toFile()))
        .start();
  }
}
