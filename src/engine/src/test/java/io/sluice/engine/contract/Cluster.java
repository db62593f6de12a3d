package io.sluice.engine.contract;

import io.camunda.client.CamundaClient;
import io.camunda.client.CamundaClientBuilder;
import io.sluice.engine.Clients;
import io.sluice.engine.EmbeddedEngine;
import io.sluice.engine.EngineOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An engine that many tests share: an embedded one, unless a cluster's addresses are set. */
final class Cluster implements ExtensionContext.Store.CloseableResource {
  private static final String GRPC_ADDRESS = System.getProperty("sluice.contract.grpc", "");
  private static final String REST_ADDRESS = System.getProperty("sluice.contract.rest", "");
  private static final String TENANTS = System.getProperty("sluice.contract.tenants", "");

  private final Map<Transport, CamundaClient> clients = new EnumMap<>(Transport.class);
  private final EmbeddedEngine embedded;

  /** The argument is for an embedded engine. A cluster is as it is. */
  Cluster(boolean multiTenancy) {
    if (GRPC_ADDRESS.isEmpty() != REST_ADDRESS.isEmpty()) {
      throw new IllegalStateException("Set both sluice.contract.grpc and sluice.contract.rest");
    }
    Path state = Path.of("target", "contract-" + UUID.randomUUID());
    EngineOptions options = EngineOptions.defaults().withSearchLag(Duration.ofMillis(20));
    embedded =
        isEmbedded()
            ? EmbeddedEngine.start(state, multiTenancy ? options.withMultiTenancy() : options)
            : null;
    for (Transport transport : Transport.values()) {
      CamundaClientBuilder builder =
          isEmbedded()
              ? Clients.of(embedded)
              : CamundaClient.newClientBuilder()
                  .grpcAddress(URI.create(GRPC_ADDRESS))
                  .restAddress(URI.create(REST_ADDRESS));
      clients.put(transport, builder.preferRestOverGrpc(transport == Transport.REST).build());
    }
  }

  static boolean isEmbedded() {
    return GRPC_ADDRESS.isEmpty();
  }

  /** Two tenants that the client may use, or none on a cluster without multi-tenancy. */
  static List<String> tenants() {
    if (isEmbedded()) {
      return List.of("north", "south");
    }
    return TENANTS.isEmpty() ? List.of() : List.of(TENANTS.split(","));
  }

  /** A client that uses this transport for every call that has it. */
  CamundaClient client(Transport transport) {
    return clients.get(transport);
  }

  @Override
  public void close() {
    clients.values().forEach(CamundaClient::close);
    if (embedded != null) {
      embedded.close();
    }
  }
}
