package io.sluice.connectors.testing;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A web service on loopback. It knows a request by its exact path and query, or answers 404. */
public final class WebServer implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Reply> replies = new ConcurrentHashMap<>();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile Reply otherwise = status(404, "");

  /** A request as it arrived. */
  public record Request(String method, String target, Headers headers, String body) {
    public String header(String name) {
      return Objects.requireNonNullElse(headers.getFirst(name), "");
    }
  }

  /** Answers a request. */
  public interface Reply {
    void send(HttpExchange exchange) throws Exception;

    default Reply with(String header, String value) {
      return exchange -> {
        exchange.getResponseHeaders().add(header, value);
        send(exchange);
      };
    }
  }

  public WebServer() {
    // Otherwise each answer waits for the acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  /** JSON, written with single quotes. */
  public static Reply json(String body) {
    return status(200, body.replace('\'', '"')).with("Content-Type", "application/json");
  }

  public static Reply status(int status, String body) {
    return bytes(status, body.getBytes(StandardCharsets.UTF_8));
  }

  public static Reply bytes(int status, byte[] body) {
    return exchange -> {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    };
  }

  /** The replies are given in turn, and the last one stays. */
  public void on(String target, Reply... inTurn) {
    AtomicInteger given = new AtomicInteger();
    replies.put(
        target,
        exchange -> inTurn[Math.min(given.getAndIncrement(), inTurn.length - 1)].send(exchange));
  }

  public void otherwise(Reply reply) {
    otherwise = reply;
  }

  public String url() {
    return "http://%s:%s".formatted(Machine.LOOPBACK, server.getAddress().getPort());
  }

  /** Those since the last call. */
  public List<Request> takeRequests() {
    List<Request> taken = List.copyOf(requests);
    requests.removeAll(taken);
    return taken;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String target = exchange.getRequestURI().toString();
      requests.add(
          new Request(
              exchange.getRequestMethod(),
              target,
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
      replies.getOrDefault(target, otherwise).send(exchange);
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
