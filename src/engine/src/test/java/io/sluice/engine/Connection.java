package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.CamundaClient;
import io.camunda.client.CamundaClientBuilder;
import io.camunda.client.api.response.ActivatedJob;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A Camunda client with the few calls that the embedded engine's own tests keep making. */
final class Connection implements AutoCloseable {
  final CamundaClient client;

  Connection(EmbeddedEngine engine) {
    this(Clients.of(engine));
  }

  Connection(CamundaClientBuilder builder) {
    client = builder.preferRestOverGrpc(false).build();
  }

  void deploy(String file) {
    client.newDeployResourceCommand().addResourceStringUtf8(file, "test.bpmn").execute();
  }

  long start(String process, Map<String, ?> variables) {
    return client
        .newCreateInstanceCommand()
        .bpmnProcessId(process)
        .latestVersion()
        .variables(variables)
        .execute()
        .getProcessInstanceKey();
  }

  /** The jobs that are on offer right now, each locked for an hour. */
  List<ActivatedJob> offered(String type) {
    return poll(type, 10_000, Duration.ofMillis(1));
  }

  ActivatedJob take(String type) {
    List<ActivatedJob> jobs = poll(type, 1, Duration.ofSeconds(20));
    assertThat(jobs).as("jobs of type " + type).hasSize(1);
    return jobs.get(0);
  }

  void complete(ActivatedJob job, Map<String, ?> variables) {
    client.newCompleteCommand(job).variables(variables).execute();
  }

  private List<ActivatedJob> poll(String type, int most, Duration wait) {
    return client
        .newActivateJobsCommand()
        .jobType(type)
        .maxJobsToActivate(most)
        .timeout(Duration.ofHours(1))
        .requestTimeout(wait)
        .execute()
        .getJobs();
  }

  @Override
  public void close() {
    client.close();
  }
}
