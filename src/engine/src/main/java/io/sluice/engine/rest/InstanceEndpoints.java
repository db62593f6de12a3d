package io.sluice.engine.rest;

import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CancelProcessInstanceRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceWithResultRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceWithResultResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.PublishMessageRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.SetVariablesRequest;
import io.sluice.engine.command.Calls;
import io.sluice.engine.command.Commands;
import io.sluice.engine.feel.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The commands that start a process instance, end it, or move it on from outside. */
record InstanceEndpoints(Calls calls) {
  void create(Request request, Exchange exchange) throws IOException {
    Fields body = request.requiredJson();
    Optional<String> id = body.text("processDefinitionId");
    Optional<Long> key = body.number("processDefinitionKey");
    if (id.isPresent() == key.isPresent()) {
      throw Problem.invalid(
          (id.isPresent() ? "Only" : "At least")
              + " one of [processDefinitionId, processDefinitionKey] is required.");
    }
    body.checkOperationReference();
    var creation =
        CreateProcessInstanceRequest.newBuilder()
            .setBpmnProcessId(id.orElse(""))
            .setProcessDefinitionKey(key.orElse(-1L))
            .setVersion(body.integer("processDefinitionVersion").orElse(-1))
            .setVariables(body.variables())
            .setTenantId(body.text("tenantId").orElse(""))
            .build();
    var awaited =
        CreateProcessInstanceWithResultRequest.newBuilder()
            .setRequest(creation)
            .setRequestTimeout(body.number("requestTimeout").orElse(0L))
            .addAllFetchVariables(body.texts("fetchVariables"))
            .build();
    boolean await = body.flag("awaitCompletion", false);
    body.refuseTheRest();
    if (await) {
      calls.createAndAwait(awaited, exchange.answering(InstanceEndpoints::completed));
    } else {
      calls.run(
          engine -> Commands.create(engine, creation),
          exchange.answering(InstanceEndpoints::started));
    }
  }

  void cancel(Request request, Exchange exchange) throws IOException {
    Fields body = request.json();
    body.checkOperationReference();
    body.refuseTheRest();
    var command = CancelProcessInstanceRequest.newBuilder().setProcessInstanceKey(request.key());
    calls.run(engine -> Commands.cancel(engine, command.build()), exchange.acknowledging());
  }

  void setVariables(Request request, Exchange exchange) throws IOException {
    Fields body = request.requiredJson();
    body.checkOperationReference();
    var command =
        SetVariablesRequest.newBuilder()
            .setElementInstanceKey(request.key())
            .setVariables(body.variables())
            .setLocal(body.flag("local", false))
            .build();
    body.refuseTheRest();
    // Unlike gRPC, and before the engine is asked whether there is such an element.
    if (command.getVariables().equals("{}")) {
      throw Fields.missing("variables");
    }
    calls.run(engine -> Commands.setVariables(engine, command), exchange.acknowledging());
  }

  void resolveIncident(Request request, Exchange exchange) throws IOException {
    Fields body = request.json();
    body.checkOperationReference();
    body.refuseTheRest();
    long key = request.key();
    calls.perform(engine -> engine.incidents().resolve(key), exchange.acknowledging());
  }

  void publish(Request request, Exchange exchange) throws IOException {
    Fields body = request.requiredJson();
    var command =
        PublishMessageRequest.newBuilder()
            .setName(body.requiredText("name"))
            .setCorrelationKey(body.text("correlationKey").orElse(""))
            .setTimeToLive(body.number("timeToLive").orElse(0L))
            .setMessageId(body.text("messageId").orElse(""))
            .setVariables(body.variables())
            .setTenantId(body.text("tenantId").orElse(""))
            .build();
    body.refuseTheRest();
    calls.run(
        engine -> Commands.publish(engine, command),
        exchange.answering(
            message ->
                Map.of(
                    "messageKey", Long.toString(message.getKey()),
                    "tenantId", message.getTenantId())));
  }

  private static Object started(CreateProcessInstanceResponse instance) {
    return completed(
        CreateProcessInstanceWithResultResponse.newBuilder()
            .setProcessInstanceKey(instance.getProcessInstanceKey())
            .setProcessDefinitionKey(instance.getProcessDefinitionKey())
            .setBpmnProcessId(instance.getBpmnProcessId())
            .setVersion(instance.getVersion())
            .setTenantId(instance.getTenantId())
            .build());
  }

  private static Object completed(CreateProcessInstanceWithResultResponse instance) {
    return Map.of(
        "processInstanceKey", Long.toString(instance.getProcessInstanceKey()),
        "processDefinitionKey", Long.toString(instance.getProcessDefinitionKey()),
        "processDefinitionId", instance.getBpmnProcessId(),
        "processDefinitionVersion", instance.getVersion(),
        "tenantId", instance.getTenantId(),
        "variables", Json.document(instance.getVariables()),
        "tags", List.of());
  }
}
