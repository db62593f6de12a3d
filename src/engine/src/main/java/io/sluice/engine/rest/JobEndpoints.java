package io.sluice.engine.rest;

import static java.util.Map.entry;

import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ActivateJobsRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ActivatedJob;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CompleteJobRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.FailJobRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ThrowErrorRequest;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.sluice.engine.command.Calls;
import io.sluice.engine.command.Commands;
import io.sluice.engine.feel.Json;
import io.sluice.engine.runtime.Jobs;
import io.sluice.engine.runtime.Refusals;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a worker calls. */
record JobEndpoints(Calls calls) {
  void activate(Request request, Exchange exchange) throws IOException {
    Fields body = request.requiredJson();
    var command =
        ActivateJobsRequest.newBuilder()
            .setType(body.requiredText("type"))
            .setWorker(body.text("worker").orElse(""))
            .setTimeout(body.number("timeout").orElseThrow(() -> Fields.missing("timeout")))
            .setMaxJobsToActivate(
                body.integer("maxJobsToActivate")
                    .orElseThrow(() -> Fields.missing("maxJobsToActivate")))
            .addAllFetchVariable(body.texts("fetchVariable"))
            .setRequestTimeout(body.number("requestTimeout").orElse(0L))
            .addAllTenantIds(body.texts("tenantIds"))
            .build();
    body.refuseTheRest();
    calls.activate(
        command,
        exchange.answering(
            batch -> Map.of("jobs", batch.getJobsList().stream().map(JobEndpoints::job).toList())));
  }

  void complete(Request request, Exchange exchange) throws IOException {
    Fields body = request.json();
    var command =
        CompleteJobRequest.newBuilder().setJobKey(request.key()).setVariables(body.variables());
    body.refuseTheRest();
    calls.run(engine -> Commands.complete(engine, command.build()), exchange.acknowledging());
  }

  void fail(Request request, Exchange exchange) throws IOException {
    Fields body = request.json();
    var command =
        FailJobRequest.newBuilder()
            .setJobKey(request.key())
            .setRetries(body.integer("retries").orElse(0))
            .setErrorMessage(body.text("errorMessage").orElse(""))
            .setRetryBackOff(body.number("retryBackOff").orElse(0L))
            .setVariables(body.variables());
    body.refuseTheRest();
    calls.run(engine -> Commands.fail(engine, command.build()), exchange.acknowledging());
  }

  void throwError(Request request, Exchange exchange) throws IOException {
    Fields body = request.requiredJson();
    var command =
        ThrowErrorRequest.newBuilder()
            .setJobKey(request.key())
            .setErrorCode(body.requiredText("errorCode"))
            .setErrorMessage(body.text("errorMessage").orElse(""))
            .setVariables(body.variables());
    body.refuseTheRest();
    calls.run(engine -> Commands.throwError(engine, command.build()), exchange.acknowledging());
  }

  void update(Request request, Exchange exchange) throws IOException {
    long key = request.key();
    Fields body = request.requiredJson();
    Fields changes = body.object("changeset");
    Optional<Integer> retries = changes.integer("retries");
    Optional<Long> timeout = changes.number("timeout");
    body.checkOperationReference();
    body.refuseTheRest();
    if (retries.isEmpty() && timeout.isEmpty()) {
      throw Problem.invalid("At least one of [retries, timeout] is required.");
    }
    calls.perform(
        engine -> {
          retries.ifPresent(count -> engine.jobs().updateRetries(key, count));
          timeout.ifPresent(millis -> updateTimeout(engine.jobs(), key, millis));
        },
        exchange.acknowledging());
  }

  /** Where gRPC says that the job is in the wrong state, Camunda's REST API blames the argument. */
  private static void updateTimeout(Jobs jobs, long key, long timeout) {
    try {
      jobs.updateTimeout(key, timeout);
    } catch (StatusRuntimeException refusal) {
      throw refusal.getStatus().getCode() == Status.Code.FAILED_PRECONDITION
          ? Refusals.invalidArgument(String.valueOf(refusal.getStatus().getDescription()))
          : refusal;
    }
  }

  private static Object job(ActivatedJob job) {
    return Map.ofEntries(
        entry("jobKey", Long.toString(job.getKey())),
        entry("type", job.getType()),
        entry("worker", job.getWorker()),
        entry("processInstanceKey", Long.toString(job.getProcessInstanceKey())),
        entry("processDefinitionId", job.getBpmnProcessId()),
        entry("processDefinitionVersion", job.getProcessDefinitionVersion()),
        entry("processDefinitionKey", Long.toString(job.getProcessDefinitionKey())),
        entry("elementId", job.getElementId()),
        entry("elementInstanceKey", Long.toString(job.getElementInstanceKey())),
        entry("retries", job.getRetries()),
        entry("deadline", job.getDeadline()),
        entry("customHeaders", Json.document(job.getCustomHeaders())),
        entry("variables", Json.document(job.getVariables())),
        entry("tenantId", job.getTenantId()),
        entry("kind", job.getKind().name()),
        entry("listenerEventType", job.getListenerEventType().name()),
        entry("tags", List.of()));
  }
}
