package io.sluice.engine.rest;

import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.BrokerInfo;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.DeployResourceRequest;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.DeployResourceResponse;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.Deployment;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.FormMetadata;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.Partition;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.ProcessMetadata;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.Resource;
import io.camunda.zeebe.gateway.protocol.GatewayOuterClass.TopologyResponse;
import io.sluice.engine.command.Calls;
import io.sluice.engine.command.Commands;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Supplier;

/** The topology, and deployments. */
record ClusterEndpoints(Calls calls, Supplier<InetSocketAddress> gateway) {
  void topology(Request request, Exchange exchange) {
    calls.run(
        engine -> Commands.topology(gateway.get()), exchange.answering(ClusterEndpoints::cluster));
  }

  void deploy(Request request, Exchange exchange) throws IOException {
    Request.requireSmall(request.body().size());
    var command = DeployResourceRequest.newBuilder();
    request.parameter("tenantId").ifPresent(command::setTenantId);
    request.readParts(
        part -> {
          if (part.getFieldName().equals("tenantId")) {
            command.setTenantId(Request.text(part.openStream()));
          } else if (part.getFieldName().equals("resources") && part.getName() != null) {
            command.addResources(
                Resource.newBuilder()
                    .setName(part.getName())
                    .setContent(ByteString.readFrom(part.openStream())));
          } else {
            throw Request.unknownPart(part, "files named 'resources', and a 'tenantId'");
          }
        });
    calls.run(
        engine -> Commands.deploy(engine, command.build()),
        exchange.answering(ClusterEndpoints::deployment));
  }

  private static Object cluster(TopologyResponse topology) {
    return Map.of(
        "brokers", topology.getBrokersList().stream().map(ClusterEndpoints::broker).toList(),
        "clusterSize", topology.getClusterSize(),
        "partitionsCount", topology.getPartitionsCount(),
        "replicationFactor", topology.getReplicationFactor(),
        "gatewayVersion", topology.getGatewayVersion(),
        "lastCompletedChangeId", "-1");
  }

  private static Object broker(BrokerInfo broker) {
    return Map.of(
        "nodeId", broker.getNodeId(),
        "host", broker.getHost(),
        "port", broker.getPort(),
        "version", broker.getVersion(),
        "partitions",
            broker.getPartitionsList().stream().map(ClusterEndpoints::partition).toList());
  }

  private static Object partition(Partition partition) {
    return Map.of(
        "partitionId", partition.getPartitionId(),
        "role", Ascii.toLowerCase(partition.getRole().name()),
        "health", Ascii.toLowerCase(partition.getHealth().name()));
  }

  private static Object deployment(DeployResourceResponse response) {
    return Map.of(
        "deploymentKey", Long.toString(response.getKey()),
        "tenantId", response.getTenantId(),
        "deployments",
            response.getDeploymentsList().stream().map(ClusterEndpoints::deployed).toList());
  }

  private static Object deployed(Deployment deployed) {
    if (deployed.hasForm()) {
      FormMetadata form = deployed.getForm();
      return Map.of(
          "form",
          Map.of(
              "formId", form.getFormId(),
              "version", form.getVersion(),
              "formKey", Long.toString(form.getFormKey()),
              "resourceName", form.getResourceName(),
              "tenantId", form.getTenantId()));
    }
    ProcessMetadata process = deployed.getProcess();
    return Map.of(
        "processDefinition",
        Map.of(
            "processDefinitionId", process.getBpmnProcessId(),
            "processDefinitionVersion", process.getVersion(),
            "processDefinitionKey", Long.toString(process.getProcessDefinitionKey()),
            "resourceName", process.getResourceName(),
            "tenantId", process.getTenantId()));
  }
}
