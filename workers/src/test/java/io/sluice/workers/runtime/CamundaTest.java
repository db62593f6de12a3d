package io.sluice.workers.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.sluice.core.SluiceException;
import io.sluice.workers.gateway.Gateway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The client that is made of {@code camunda.client}, and what Sluice says over REST. */
class CamundaTest {
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String address;

  /** Answers as Camunda's REST reference says for job 7, whose incident is 99. */
  @BeforeEach
  void listen() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          String body =
              new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
          requests.add(path + " " + exchange.getRequestHeaders().getFirst("Authorization"));
          int status =
              switch (path) {
                case "/v2/jobs/7" -> body.matches("(?s).*\"timeout\":\\d.*") ? 409 : 204;
                case "/v2/incidents/search" -> 200;
                case "/v2/incidents/99/resolution" -> 204;
                case "/v2/process-instances/1/cancellation" -> 401;
                default -> 404;
              };
          byte[] answer =
              (status == 200
                      ? "{\"items\": [{\"incidentKey\": \"99\"}], \"page\": {\"totalItems\": 1}}"
                      : "{\"status\": %d, \"title\": \"refused\"}".formatted(status))
                  .getBytes(StandardCharsets.UTF_8);
          exchange
              .getResponseHeaders()
              .set("Content-Type", status == 200 ? "application/json" : "application/problem+json");
          exchange.sendResponseHeaders(status, status == 204 ? -1 : answer.length);
          if (status != 204) {
            exchange.getResponseBody().write(answer);
          }
          exchange.close();
        });
    server.start();
    address = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void findsAnIncidentThroughTheSearchApiWithTheStartersAuthentication() {
    try (Camunda camunda =
        Camunda.cluster(
            Map.of(
                "camunda.client.mode", "self-managed",
                "camunda.client.rest-address", address,
                "camunda.client.grpc-address", address,
                "camunda.client.auth.username", "etl",
                "camunda.client.auth.password", "secret"))) {
      Gateway gateway = new Gateway(camunda.client());

      assertThat(gateway.offerAgain(7, /* search= */ true)).isTrue();

      assertThat(requests).last().isEqualTo("/v2/incidents/99/resolution Basic ZXRsOnNlY3JldA==");
      assertThat(gateway.isGone(5)).isTrue();
      assertThatThrownBy(() -> gateway.cancel(1))
          .hasMessageContaining("camunda.client.auth")
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void aClusterThatIsAwayGivesAClearError() {
    server.stop(0);
    try (Camunda camunda = Camunda.embedded(URI.create(address), URI.create(address), "token")) {
      assertThatThrownBy(() -> new Gateway(camunda.client()).cancel(1))
          .isInstanceOfSatisfying(
              SluiceException.class,
              e -> assertThat(e.kind()).isEqualTo(SluiceException.Kind.TRANSIENT))
          .hasMessageContainingAll("127.0.0.1", "unreachable", "Connection refused");
    }
  }

  @Test
  void aWrongPropertyIsNamed() {
    assertThatThrownBy(() -> Camunda.cluster(Map.of("camunda.client.mode", "nonsense")))
        .hasMessageContainingAll("sluice.yaml", "nonsense");
  }
}
