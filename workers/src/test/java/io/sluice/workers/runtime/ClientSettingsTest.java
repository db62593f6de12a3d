package io.sluice.workers.runtime;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.camunda.client.CamundaClient;
import io.camunda.client.CredentialsProvider;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Status;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.testing.HttpProxy;
import io.sluice.workers.testing.TestCluster;
import io.sluice.workers.testing.TestProject;
import io.sluice.workers.testing.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The client that is made of {@code camunda.client}, and what Sluice says if it gets nowhere. */
@Timeout(90)
class ClientSettingsTest {
  @Test
  void restIsUsedUnlessOnlyGrpcHasAnAddress() {
    Map<String, String> properties = TestCluster.local().properties(Transport.REST);
    properties.put("camunda.client.restAddress", properties.remove("camunda.client.rest-address"));
    try (Camunda camunda = Camunda.cluster(properties)) {
      Gateway gateway = new Gateway(camunda.client());
      assertThat(gateway.prefersRest()).isTrue();
      assertThat(gateway.isGone(1)).isTrue();
    }
    properties.remove("camunda.client.restAddress");
    try (Camunda camunda = Camunda.cluster(properties)) {
      Gateway gateway = new Gateway(camunda.client());
      assertThat(gateway.prefersRest()).isFalse();
      assertThat(gateway.canSearch()).isFalse();
    }
  }

  @Test
  void aWrongPropertyIsNamed() {
    assertThatThrownBy(() -> Camunda.cluster(Map.of("camunda.client.mode", "nonsense")))
        .hasMessageContainingAll("sluice.yaml", "nonsense");
  }

  @ParameterizedTest
  @EnumSource
  void aWrongPasswordIsNamedButNotShown(Transport transport) {
    TestCluster cluster = TestCluster.local();
    try (CamundaClient client =
        new TestCluster(cluster.grpc(), cluster.rest(), "guessed").client(transport).build()) {
      assertThatThrownBy(() -> new Gateway(client).cancel(1))
          .hasMessageContainingAll("refuses this client", "camunda.client.auth")
          .hasMessageNotContaining("guessed");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aClusterThatIsAwayGivesAClearError(Transport transport) {
    URI address;
    try (HttpProxy stopped = new HttpProxy(TestCluster.local().rest())) {
      address = stopped.address();
    }
    try (CamundaClient client = new TestCluster(address, address, "x").client(transport).build()) {
      assertThatThrownBy(() -> new Gateway(client).cancel(1))
          .isInstanceOfSatisfying(
              SluiceException.class,
              e -> assertThat(e.kind()).isEqualTo(SluiceException.Kind.TRANSIENT))
          .hasMessageContainingAll(address.getAuthority(), "unreachable", "Connection refused");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWrongSecretIsNamedAndTriedAgainAtLeisure(Transport transport, @TempDir Path cache)
      throws IOException {
    List<Instant> refusals = new CopyOnWriteArrayList<>();
    AtomicBoolean known = new AtomicBoolean();
    HttpServer tokens = tokenService(known, refusals);
    CredentialsProvider credentials =
        CredentialsProvider.newCredentialsProviderBuilder()
            .applyEnvironmentOverrides(false)
            .authorizationServerUrl("http://127.0.0.1:" + tokens.getAddress().getPort())
            .credentialsCachePath(cache.resolve("tokens").toString())
            .audience("cluster")
            .clientId("etl")
            .clientSecret("hunter2")
            .build();
    try (TestProject project =
        new TestProject(
            TestDatabase.duckdb(),
            TestProject.uniqueName(),
            () -> TestCluster.local().client(transport).credentialsProvider(credentials).build())) {
      project.mapping("m", "steps: {name: a, sql: select 1}");
      Sluice sluice = project.start(Sluice.Builder::serving);

      eventually(
          () ->
              assertThat(sluice.problems().get("Engine"))
                  .contains("token service refuses", "client-secret", "401")
                  .doesNotContain("hunter2", "unreachable"));
      Gateway gateway = new Gateway(project.client());
      for (int call = 0; call < 50; call++) {
        assertThatThrownBy(() -> gateway.cancel(1)).hasMessageContaining("client-secret");
      }
      // One from each of the two gateways, and one more for each second since.
      long seconds = Duration.between(refusals.get(0), Instant.now()).toSeconds();
      assertThat(refusals).hasSizeLessThanOrEqualTo(2 + 2 * (int) seconds);

      known.set(true);
      eventually(() -> assertThat(sluice.problems()).isEmpty());
      assertThat(project.run("m").status()).isEqualTo(Status.SUCCESS);
    } finally {
      tokens.stop(0);
    }
  }

  /** Gives the engine's token once it knows the client. */
  private static HttpServer tokenService(AtomicBoolean known, List<Instant> refusals)
      throws IOException {
    byte[] token =
        "{\"access_token\": \"%s\", \"token_type\": \"Bearer\", \"expires_in\": 3600}"
            .formatted(TestCluster.local().token())
            .getBytes(StandardCharsets.UTF_8);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            if (known.get()) {
              exchange.sendResponseHeaders(200, token.length);
              exchange.getResponseBody().write(token);
            } else {
              refusals.add(Instant.now());
              exchange.sendResponseHeaders(401, -1);
            }
          }
        });
    server.start();
    return server;
  }
}
