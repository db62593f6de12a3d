package io.sluice.workers.testing;

import io.camunda.client.CamundaClient;
import io.camunda.client.CamundaClientBuilder;
import io.camunda.client.CredentialsProvider;
import io.sluice.connectors.testing.QuickFolders;
import io.sluice.engine.EmbeddedEngine;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/**
 * An engine that Sluice knows only by its addresses, as it knows a cluster.
 *
 * @param token null for a user's cluster, whose credentials are in the client's environment
 */
public record TestCluster(URI grpc, URI rest, @Nullable String token) {
  private static final String USERS_GRPC = System.getProperty("sluice.contract.grpc", "");
  private static final String USERS_REST = System.getProperty("sluice.contract.rest", "");
  private static TestCluster local;

  public static TestCluster of(EmbeddedEngine engine) {
    return new TestCluster(engine.address(), engine.restAddress(), engine.token());
  }

  /** The user's, if its addresses are set as for the contract suite; otherwise {@link #local}. */
  public static TestCluster chosen() {
    return isUsers()
        ? new TestCluster(URI.create(USERS_GRPC), URI.create(USERS_REST), null)
        : local();
  }

  public static boolean isUsers() {
    if (USERS_GRPC.isEmpty() != USERS_REST.isEmpty()) {
      throw new IllegalStateException("Set both sluice.contract.grpc and sluice.contract.rest");
    }
    return !USERS_GRPC.isEmpty();
  }

  /** One engine for all tests of this process, whose projects keep apart by their names. */
  public static synchronized TestCluster local() {
    if (local == null) {
      Path state = QuickFolders.create("cluster");
      EmbeddedEngine engine = EmbeddedEngine.start(state);
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    engine.close();
                    FileSystemUtils.deleteRecursively(state.toFile());
                  }));
      local = of(engine);
    }
    return local;
  }

  public CamundaClientBuilder client(Transport transport) {
    CamundaClientBuilder builder =
        CamundaClient.newClientBuilder()
            .grpcAddress(grpc)
            .restAddress(rest)
            .preferRestOverGrpc(transport == Transport.REST)
            .defaultRequestTimeout(Duration.ofSeconds(30));
    return token == null
        ? builder
        : builder
            .applyEnvironmentVariableOverrides(false)
            .credentialsProvider(
                CredentialsProvider.newBasicAuthCredentialsProviderBuilder()
                    .applyEnvironmentOverrides(false)
                    .username("sluice")
                    .password(token)
                    .build());
  }

  /** The starter's properties. They leave REST, its default, unsaid. */
  public Map<String, String> properties(Transport transport) {
    Map<String, String> properties = new HashMap<>();
    properties.put("camunda.client.grpc-address", grpc.toString());
    properties.put("camunda.client.rest-address", rest.toString());
    properties.put("camunda.client.auth.username", "sluice");
    properties.put("camunda.client.auth.password", token);
    if (transport == Transport.GRPC) {
      properties.put("camunda.client.prefer-rest-over-grpc", "false");
    }
    return properties;
  }
}
