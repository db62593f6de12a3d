package io.sluice.connectors.load;

import static io.sluice.connectors.testing.WebServer.bytes;
import static io.sluice.connectors.testing.WebServer.json;
import static io.sluice.connectors.testing.WebServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.WebServer;
import io.sluice.connectors.testing.WebServer.Reply;
import io.sluice.connectors.testing.WebServer.Request;
import io.sluice.core.SluiceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebConnectionTest extends WebCase {
  private static final String SECRET = "s3cret/4711+x";
  private static final Reply ONE = json("[{'id': 1}]");
  private static final Reply ECHO =
      exchange ->
          status(403, exchange.getRequestURI() + " " + exchange.getRequestHeaders().entrySet())
              .send(exchange);

  @BeforeEach
  void table() {
    sql("create table t (id int)");
  }

  @Test
  void credentialsAreSentToTheirOriginAloneAndNeverShown() {
    try (WebServer other = new WebServer()) {
      api.on("/v1/away", status(302, "").with("Location", other.url() + "/l?key=" + SECRET));
      api.on("/v1/led", ONE.with("Link", "<" + other.url() + "/l>; rel=next"));
      api.on("/v1/moved", status(301, "").with("Location", "echo"));
      api.otherwise(ECHO);
      connect(api.url() + "/v1/", "token: " + SECRET);
      assertError(get("get: /away"), "/away redirects to " + other.url() + ", and");
      assertError(get("get: led"), "links to " + other.url());
      assertError(get("get: /moved"), "403", "/v1/echo", "Bearer ***");
      assertThat(other.takeRequests()).isEmpty();
    }
    assertThat(api.takeRequests())
        .hasSize(4)
        .allMatch(request -> request.header("Authorization").equals("Bearer " + SECRET));

    connect(
        api.url(),
        "user: ada, password: päss-4711, headers: {X-Key: %1$s}, params: {key: %1$s}"
            .formatted(SECRET));
    assertError(get("get: /l"), "/l?key=***", "Basic ***", "X-key=[***]");
    Request sent = api.takeRequests().get(0);
    assertThat(List.of(sent.target(), sent.header("Authorization"), sent.header("X-Key")))
        .containsExactly("/l?key=s3cret%2F4711%2Bx", "Basic YWRhOnDDpHNzLTQ3MTE=", SECRET);
    for (String table : List.of("run_log", "step_log", "job_log")) {
      assertRows(
          "select count(*) from %s l where l::text like '%%s3cret%%'".formatted(work(table)), "0");
    }
  }

  @Test
  void aTokenIsRenewedWhenItIsRefusedOrRunsOut() {
    try (WebServer issuer = new WebServer()) {
      issuer.on(
          "/token",
          json("{'access_token': 'one'}"),
          status(401, ""),
          json("{'access_token': 'two', 'expires_in': '3600'}"),
          json("{'error': 'invalid_client'}"));
      api.on("/l", ONE.with("Link", "</m>; rel=next"));
      api.on("/m", status(401, ""), json("[{'id': 2}]"));
      connect(
          api.url(),
          "token_url: '%s/token', client_id: me, client_secret: %s, scope: a b"
              .formatted(issuer.url(), SECRET));

      assertStep(get("get: /l"), "success read=2 inserted=2");

      assertThat(api.takeRequests().stream().map(request -> request.header("Authorization")))
          .containsExactly("Bearer one", "Bearer one", "Bearer two");
      List<Request> logins = issuer.takeRequests();
      assertThat(logins.get(0).header("Authorization"))
          .isEqualTo("Basic bWU6czNjcmV0JTJGNDcxMSUyQng=");
      assertThat(logins.get(2).body())
          .isEqualTo(
              "grant_type=client_credentials&scope=a%20b&client_id=me&client_secret=s3cret%2F4711%2Bx");
      assertError(sluice.run(), "token service", "invalid_client");

      AtomicInteger tokens = new AtomicInteger();
      issuer.on(
          "/token",
          exchange ->
              json("{'access_token': 't%s', 'expires_in': 0}".formatted(tokens.incrementAndGet()))
                  .send(exchange));
      assertStep(sluice.run(), "success read=2 inserted=2");
      assertThat(api.takeRequests().stream().map(request -> request.header("Authorization")))
          .hasSize(2)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void aWrongConnectionIsRefusedWithoutQuotingIt() {
    Map.of(
            "user: a, token: " + SECRET,
            "only one of",
            "client_secret: " + SECRET,
            "needs 'token_url'",
            "headers: {X-Key: \"s3cret\\nb\"}",
            "'X-Key'",
            "retries: many",
            "'retries'")
        .forEach(
            (keys, words) -> {
              connect(api.url(), keys);
              assertThatThrownBy(() -> get("get: /l"))
                  .hasMessageContaining(words)
                  .hasMessageNotContaining("s3cret");
            });
    assertThat(asked()).isEmpty();
  }

  @Test
  void aBusyServiceIsAskedAgainWithinLimits() throws IOException {
    Reply busy = status(503, "").with("Retry-After", "Thu, 01 Jan 2015 00:00:00 GMT");
    api.on("/l", busy, status(429, "").with("Retry-After", "0"), packed("[{\"id\": 1}]"));
    assertStep(get("get: /l"), "success read=1 inserted=1");

    api.on("/l", busy);
    assertError(sluice.run(), "answered 503", "'retries'");
    assertThat(asked()).hasSize(3 + 5);
    api.on("/l", status(429, "").with("Retry-After", "86400"));
    assertError(sluice.run(), "a wait of 1440 minutes");
    api.on("/l", status(307, "").with("Location", "/l"));
    assertError(sluice.run(), "redirects more than 5 times");
  }

  @Test
  @Slow
  void anAnswerThatStallsOrBreaksOffIsAskedForAgain() {
    connect(api.url(), "timeout: 1s, retries: 1");
    Reply half =
        exchange -> {
          exchange.sendResponseHeaders(200, 99);
          exchange.getResponseBody().write("[{\"id\": 9}]".getBytes(StandardCharsets.UTF_8));
          exchange.getResponseBody().flush();
        };
    Reply stalls =
        exchange -> {
          half.send(exchange);
          Thread.sleep(60_000);
        };
    api.on("/l", half, stalls, status(429, "").with("Retry-After", "1"), ONE);

    assertThatThrownBy(() -> get("get: /l"))
        .isInstanceOfSatisfying(
            SluiceException.class,
            fault -> assertThat(fault.kind()).isEqualTo(SluiceException.Kind.TRANSIENT))
        .hasMessageContaining("silent for 1 s");

    long began = System.nanoTime();
    assertStep(sluice.resume(), "success read=1 inserted=1");
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(1));
    assertRows("select id from t", "1");
  }

  static Reply packed(String text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return bytes(200, packed.toByteArray()).with("Content-Encoding", "gzip");
  }
}
