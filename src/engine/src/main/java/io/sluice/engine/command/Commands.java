package io.sluice.engine.command;

import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.BrokerInfo;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CancelProcessInstanceRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CancelProcessInstanceResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CompleteJobRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CompleteJobResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.CreateProcessInstanceResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.DeployResourceRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.DeployResourceResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.Deployment;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.FailJobRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.FailJobResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.FormMetadata;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.Partition;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ProcessMetadata;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.PublishMessageRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.PublishMessageResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ResolveIncidentRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ResolveIncidentResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.SetVariablesRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.SetVariablesResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ThrowErrorRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ThrowErrorResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.TopologyResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.UpdateJobRetriesRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.UpdateJobRetriesResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.UpdateJobTimeoutRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.UpdateJobTimeoutResponse;
import io.sluice.engine.runtime.Definition;
import io.sluice.engine.runtime.Definitions;
import io.sluice.engine.runtime.Deployer;
import io.sluice.engine.runtime.Engine;
import io.sluice.engine.runtime.Forms;
import io.sluice.engine.runtime.Refusals;
import io.sluice.engine.runtime.Resource;
import java.net.InetSocketAddress;

/** The calls that are answered at once, each within one transaction. */
public final class Commands {
  /** The release of the protocol that the engine follows. */
  private static final String VERSION = "8.8.0";

  private Commands() {}

  public static TopologyResponse topology(InetSocketAddress gateway) {
    return TopologyResponse.newBuilder()
        .setClusterSize(1)
        .setPartitionsCount(1)
        .setReplicationFactor(1)
        .setGatewayVersion(VERSION)
        .addBrokers(
            BrokerInfo.newBuilder()
                .setHost(gateway.getHostString())
                .setPort(gateway.getPort())
                .setVersion(VERSION)
                .addPartitions(
                    Partition.newBuilder()
                        .setPartitionId(1)
                        .setRole(Partition.PartitionBrokerRole.LEADER)
                        .setHealth(Partition.PartitionBrokerHealth.HEALTHY)))
        .build();
  }

  public static DeployResourceResponse deploy(Engine engine, DeployResourceRequest request) {
    String tenant = Requests.tenant(engine, request.getTenantId());
    var files =
        request.getResourcesList().stream()
            .map(file -> new Resource(file.getName(), file.getContent().toByteArray()))
            .toList();
    Deployer.Result deployed = new Deployer(engine, tenant, files).run();
    var response = DeployResourceResponse.newBuilder().setKey(deployed.key()).setTenantId(tenant);
    for (Definition definition : deployed.definitions()) {
      var process =
          ProcessMetadata.newBuilder()
              .setBpmnProcessId(definition.processId())
              .setVersion(definition.version())
              .setProcessDefinitionKey(definition.key())
              .setResourceName(definition.resourceName())
              .setTenantId(tenant);
      response.addDeployments(Deployment.newBuilder().setProcess(process));
    }
    for (Forms.Version form : deployed.forms()) {
      var metadata =
          FormMetadata.newBuilder()
              .setFormId(form.formId())
              .setVersion(form.version())
              .setFormKey(form.key())
              .setResourceName(form.resourceName())
              .setTenantId(tenant);
      response.addDeployments(Deployment.newBuilder().setForm(metadata));
    }
    return response.build();
  }

  public static CreateProcessInstanceResponse create(
      Engine engine, CreateProcessInstanceRequest request) {
    String tenant = Requests.tenant(engine, request.getTenantId());
    Requests.require(
        request.getStartInstructionsList().isEmpty()
            && request.getRuntimeInstructionsList().isEmpty()
            && request.getTagsList().isEmpty(),
        "The embedded engine supports no start instructions, runtime instructions or tags");
    var variables = Requests.variables(request.getVariables());
    Definition definition = definition(engine.definitions(), tenant, request);
    return CreateProcessInstanceResponse.newBuilder()
        .setProcessInstanceKey(engine.instances().create(definition, variables))
        .setProcessDefinitionKey(definition.key())
        .setBpmnProcessId(definition.processId())
        .setVersion(definition.version())
        .setTenantId(tenant)
        .build();
  }

  private static Definition definition(
      Definitions deployed, String tenant, CreateProcessInstanceRequest request) {
    String id = request.getBpmnProcessId();
    if (id.isEmpty()) {
      long key = request.getProcessDefinitionKey();
      return deployed
          .distributed(tenant, it -> it.key() == key)
          .orElseThrow(() -> Refusals.notFound("No process definition has the key " + key));
    }
    int version = request.getVersion();
    String which = version > 0 ? "Version " + version + " of the process" : "The process";
    return deployed
        .distributed(
            tenant, it -> it.processId().equals(id) && (version <= 0 || it.version() == version))
        .orElseThrow(() -> Refusals.notFound(which + " '" + id + "' is not deployed"));
  }

  public static CancelProcessInstanceResponse cancel(
      Engine engine, CancelProcessInstanceRequest request) {
    engine.instances().cancel(request.getProcessInstanceKey());
    return CancelProcessInstanceResponse.getDefaultInstance();
  }

  public static CompleteJobResponse complete(Engine engine, CompleteJobRequest request) {
    engine.jobs().complete(request.getJobKey(), Requests.variables(request.getVariables()));
    return CompleteJobResponse.getDefaultInstance();
  }

  public static FailJobResponse fail(Engine engine, FailJobRequest request) {
    engine
        .jobs()
        .fail(
            request.getJobKey(),
            request.getRetries(),
            request.getRetryBackOff(),
            request.getErrorMessage(),
            Requests.variables(request.getVariables()));
    return FailJobResponse.getDefaultInstance();
  }

  public static ThrowErrorResponse throwError(Engine engine, ThrowErrorRequest request) {
    engine
        .jobs()
        .throwError(
            request.getJobKey(),
            request.getErrorCode(),
            request.getErrorMessage(),
            Requests.variables(request.getVariables()));
    return ThrowErrorResponse.getDefaultInstance();
  }

  public static UpdateJobTimeoutResponse updateTimeout(
      Engine engine, UpdateJobTimeoutRequest request) {
    engine.jobs().updateTimeout(request.getJobKey(), request.getTimeout());
    return UpdateJobTimeoutResponse.getDefaultInstance();
  }

  public static UpdateJobRetriesResponse updateRetries(
      Engine engine, UpdateJobRetriesRequest request) {
    engine.jobs().updateRetries(request.getJobKey(), request.getRetries());
    return UpdateJobRetriesResponse.getDefaultInstance();
  }

  public static ResolveIncidentResponse resolve(Engine engine, ResolveIncidentRequest request) {
    // gRPC has no query for incidents, so here a job's key stands for that of its incident.
    long key = request.getIncidentKey();
    engine.incidents().resolve(engine.incidents().ofJob(key).orElse(key));
    return ResolveIncidentResponse.getDefaultInstance();
  }

  public static SetVariablesResponse setVariables(Engine engine, SetVariablesRequest request) {
    var variables = Requests.variables(request.getVariables());
    engine.variables().set(request.getElementInstanceKey(), variables, request.getLocal());
    return SetVariablesResponse.newBuilder().setKey(engine.nextKey()).build();
  }

  public static PublishMessageResponse publish(Engine engine, PublishMessageRequest request) {
    String tenant = Requests.tenant(engine, request.getTenantId());
    Requests.require(!request.getName().isBlank(), "The message's name must not be blank");
    long key =
        engine
            .messages()
            .publish(
                tenant,
                request.getName(),
                request.getCorrelationKey(),
                request.getMessageId(),
                request.getTimeToLive(),
                Requests.variables(request.getVariables()));
    return PublishMessageResponse.newBuilder().setKey(key).setTenantId(tenant).build();
  }
}
