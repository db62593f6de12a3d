package io.sluice.workers.faults;

import io.camunda.client.CamundaClient;
import io.sluice.core.project.Project;
import io.sluice.workers.WorkerSettings;
import io.sluice.workers.runtime.Sluice;
import io.sluice.workers.testing.TestCluster;
import io.sluice.workers.testing.Transport;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;

/** A worker. It answers each line of its input once it has reached the engine and has no job. */
public final class PlainWorker {
  private static final Duration JOB_TIMEOUT = Duration.ofSeconds(2);

  /** One job at a time, so that the next goes to another worker. */
  private static final WorkerSettings SETTINGS =
      new WorkerSettings(1, JOB_TIMEOUT, Duration.ofMillis(50));

  private PlainWorker() {}

  /** Takes the project's folder, the engine's two addresses and token, and the transport. */
  public static void main(String[] arguments) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (Project project = Project.open(Path.of(arguments[0]));
        CamundaClient client =
            new TestCluster(URI.create(arguments[1]), URI.create(arguments[2]), arguments[3])
                .client(Transport.valueOf(arguments[4]))
                .build();
        Sluice sluice = Sluice.builder(project, client).serving().workers(SETTINGS).build()) {
      project.database("dw");
      while (in.readLine() != null) {
        Wait.forEngine(client);
        Wait.until("the worker is idle", () -> sluice.activeJobs() == 0);
        System.out.println("idle");
      }
    }
  }
}
