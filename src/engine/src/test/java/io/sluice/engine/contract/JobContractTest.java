package io.sluice.engine.contract;

import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ActivatedJob;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobContractTest extends Contract {
  private static final Duration BRIEF = Duration.ofMillis(50);

  private long definitionKey;
  private long instance;

  @BeforeEach
  void startAnInstance() {
    var model =
        process("p")
            .startEvent()
            .serviceTask(
                "first", job("a").andThen(task -> task.zeebeTaskHeader("phase", "${x} #{y}")))
            .serviceTask("second", job("b").andThen(task -> task.zeebeJobRetries("7")))
            .endEvent()
            .done();
    definitionKey = deploy(model).getProcesses().get(0).getProcessDefinitionKey();
    instance = start("p", Map.of("x", 1, "y", 2));
  }

  @OnBothTransports
  void aJobCarriesItsKeysHeadersAndVariables() {
    ActivatedJob job = take("a");

    assertThat(job.getProcessInstanceKey()).isEqualTo(instance);
    assertThat(job.getProcessDefinitionKey()).isEqualTo(definitionKey);
    assertThat(job.getBpmnProcessId()).isEqualTo(unique("p"));
    assertThat(job.getProcessDefinitionVersion()).isEqualTo(1);
    assertThat(job.getElementId()).isEqualTo("first");
    assertThat(job.getElementInstanceKey()).isPositive().isNotIn(instance, job.getKey());
    assertThat(job.getCustomHeaders()).isEqualTo(Map.of("phase", "${x} #{y}"));
    assertThat(job.getVariablesAsMap()).isEqualTo(Map.of("x", 1, "y", 2));
    assertThat(job.getRetries()).isEqualTo(3);
    assertThat(job.getWorker()).isEqualTo("contract");
    assertNoJob("a");
  }

  @OnBothTransports
  void aLongPollIsAnsweredWhenAJobAppearsWithOnlyTheVariablesAskedFor() {
    var poll =
        client
            .newActivateJobsCommand()
            .jobType(unique("b"))
            .maxJobsToActivate(5)
            .fetchVariables("y", "absent")
            .requestTimeout(Duration.ofSeconds(30))
            .send();
    complete(take("a"), Map.of());

    assertThat(poll.join().getJobs())
        .singleElement()
        .satisfies(job -> assertThat(job.getVariablesAsMap()).isEqualTo(Map.of("y", 2)))
        .satisfies(job -> assertThat(job.getRetries()).isEqualTo(7));
  }

  @OnBothTransports
  void aTimeoutKeepsKeyAndRetriesAndTheFirstCompletionWins() {
    ActivatedJob stale = take("a", BRIEF);
    ActivatedJob fresh = take("a");
    assertThat(fresh.getKey()).isEqualTo(stale.getKey());
    assertThat(fresh.getRetries()).isEqualTo(3);

    complete(stale, Map.of("by", "stale"));

    assertRefused(NOT_FOUND, () -> complete(fresh, Map.of("by", "fresh")));
    assertRefused(NOT_FOUND, () -> client.newFailCommand(fresh).retries(1).execute());
    assertRefused(NOT_FOUND, () -> throwError(fresh, "E", Map.of()));
    assertThat(take("b").getVariablesAsMap()).containsEntry("by", "stale");
  }

  @OnBothTransports
  void aStaleFailureHitsTheNewerAttempt() {
    ActivatedJob stale = take("a", BRIEF);
    take("a");

    client.newFailCommand(stale).retries(9).execute();

    assertThat(take("a").getRetries()).isEqualTo(9);
  }

  @OnBothTransports
  void updatingTheTimeoutCanShortenItAndNeedsAnActiveJob() {
    ActivatedJob job = take("a");
    client.newUpdateTimeoutCommand(job).timeout(BRIEF).execute();
    assertThat(take("a").getKey()).isEqualTo(job.getKey());

    client.newFailCommand(job).retries(1).execute();

    // REST's JobUpdateProcessor rejects with INVALID_ARGUMENT, gRPC's JobUpdateTimeoutProcessor
    // not.
    assertRefused(
        transport == Transport.REST ? INVALID_ARGUMENT : FAILED_PRECONDITION,
        () -> client.newUpdateTimeoutCommand(job).timeout(BRIEF).execute());
  }

  @OnBothTransports
  void aFailedJobReturnsAfterItsBackOffWithVariablesThatStayLocal() {
    ActivatedJob job = take("a");
    Duration backOff = Duration.ofMillis(Cluster.isEmbedded() ? 700 : 5_000);
    client.newFailCommand(job).retries(2).retryBackoff(backOff).variable("tried", true).execute();
    assertNoJob("a");

    ActivatedJob again = take("a");
    assertThat(again.getRetries()).isEqualTo(2);
    assertThat(again.getVariablesAsMap()).containsEntry("tried", true);
    complete(again, Map.of());
    assertThat(take("b").getVariablesAsMap()).doesNotContainKey("tried");
  }

  @OnBothTransports
  void anIncidentHoldsTheJobUntilRetriesAreRaisedAndItIsResolved() {
    ActivatedJob job = take("a");
    client.newFailCommand(job).retries(0).errorMessage("The disk is full").execute();
    long incident = incidentOfJob(job.getKey());

    assertRefused(FAILED_PRECONDITION, () -> complete(job, Map.of()));
    assertRefused(FAILED_PRECONDITION, () -> client.newResolveIncidentCommand(incident).execute());
    assertRefused(INVALID_ARGUMENT, () -> client.newUpdateRetriesCommand(job).retries(0).execute());
    client.newUpdateRetriesCommand(job).retries(1).execute();
    assertNoJob("a");
    client.newSetVariablesCommand(instance).variables(Map.of("x", 5)).execute();
    client.newResolveIncidentCommand(incident).execute();

    ActivatedJob again = take("a");
    assertThat(again.getKey()).isEqualTo(job.getKey());
    assertThat(again.getVariablesAsMap()).containsEntry("x", 5);
    assertRefused(NOT_FOUND, () -> client.newResolveIncidentCommand(incident).execute());
  }

  @OnBothTransports
  void anUncaughtErrorIsAnIncidentAndResolvingItOffersTheJobAgain() {
    ActivatedJob job = take("a");
    throwError(job, "NOBODY_CATCHES", Map.of());
    assertNoJob("a");
    assertNoJob("b");

    client.newResolveIncidentCommand(incidentOfJob(job.getKey())).execute();

    assertThat(take("a").getElementInstanceKey()).isEqualTo(job.getElementInstanceKey());
  }

  @OnBothTransports
  void aWorkerLearnsOfACancellationOnlyByNotFound() {
    ActivatedJob job = take("a");

    client.newCancelInstanceCommand(instance).execute();

    assertRefused(NOT_FOUND, () -> client.newUpdateTimeoutCommand(job).timeout(BRIEF).execute());
    assertRefused(NOT_FOUND, () -> complete(job, Map.of()));
    assertRefused(NOT_FOUND, () -> client.newCancelInstanceCommand(instance).execute());
    assertRefused(
        NOT_FOUND, () -> client.newSetVariablesCommand(instance).variable("x", 1).execute());
  }

  /** ElementRequestValidator, in Camunda's REST gateway, takes an empty object for none. */
  @OnBothTransports
  void onlyGrpcSetsNoVariables() {
    var command = client.newSetVariablesCommand(instance).variables("{}");

    if (transport == Transport.REST) {
      assertRefused(INVALID_ARGUMENT, command::execute);
    } else {
      assertThat(command.execute().getKey()).isPositive();
    }
  }

  @Test
  void variablesMustBeAJsonObject() {
    ActivatedJob job = take("a");

    // Over REST the client itself refuses.
    transport = Transport.GRPC;
    connect();
    assertRefused(
        INVALID_ARGUMENT, () -> client.newCompleteCommand(job).variables("[1]").execute());

    complete(job, Map.of());
  }
}
