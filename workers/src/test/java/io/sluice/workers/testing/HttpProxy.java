package io.sluice.workers.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Stands before an engine's REST API, and does to requests what ingresses do on a bad day. */
public final class HttpProxy implements AutoCloseable {
  private static final String PAGE = "<html><body>Nothing to see</body></html>";

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** What becomes of a request. */
  public enum Fate {
    PASS(0, "", ""),
    EMPTY_404(404, "", ""),
    HTML_404(404, "text/html", PAGE),
    /** As Spring answers for a path that it does not serve. */
    PROBLEM_404(404, "application/problem+json", "{\"title\": \"Not Found\", \"status\": 404}"),
    LOGIN_PAGE(200, "text/html", PAGE),
    UNAUTHORIZED(401, "", ""),
    FORBIDDEN(403, "", ""),
    TOO_MANY(429, "text/plain", "Slow down"),
    BAD_GATEWAY(502, "text/html", PAGE),
    REQUEST_LOST(0, "", ""),
    ANSWER_LOST(0, "", "");

    private final int status;
    private final String type;
    private final String body;

    Fate(int status, String type, String body) {
      this.status = status;
      this.type = type;
      this.body = body;
    }
  }

  private final URI engine;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpClient upstream =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private volatile Function<String, Fate> fateByPath = path -> Fate.PASS;

  public HttpProxy(URI engine) {
    this.engine = engine;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  public void decide(Function<String, Fate> newFateByPath) {
    fateByPath = newFateByPath;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  /** An exchange that is closed with no answer drops its connection. */
  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] request = exchange.getRequestBody().readAllBytes();
      Fate fate = fateByPath.apply(exchange.getRequestURI().getPath());
      switch (fate) {
        case PASS -> {
          HttpResponse<byte[]> response = forward(exchange, request);
          String type = response.headers().firstValue("Content-Type").orElse("");
          answer(exchange, response.statusCode(), type, response.body());
        }
        case ANSWER_LOST -> forward(exchange, request);
        case REQUEST_LOST -> {}
        default ->
            answer(exchange, fate.status, fate.type, fate.body.getBytes(StandardCharsets.UTF_8));
      }
    } catch (InterruptedException closedMeanwhile) {
      Thread.currentThread().interrupt();
    }
  }

  private HttpResponse<byte[]> forward(HttpExchange exchange, byte[] body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(engine.resolve(exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    for (String header : List.of("Authorization", "Content-Type", "Accept")) {
      exchange
          .getRequestHeaders()
          .getOrDefault(header, List.of())
          .forEach(value -> request.header(header, value));
    }
    return upstream.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
  }

  private static void answer(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    if (!type.isEmpty()) {
      exchange.getResponseHeaders().set("Content-Type", type);
    }
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    if (body.length > 0) {
      exchange.getResponseBody().write(body);
    }
  }
}
