package io.sluice.app.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Calls a test's own console, as a script would. */
public record Api(int port, List<String> headers) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public record Answer(int status, String body, Map<String, List<String>> headers) {
    public JsonNode json() {
      try {
        return new ObjectMapper().readTree(body);
      } catch (IOException e) {
        throw new AssertionError("Not JSON: " + this, e);
      }
    }

    /** The status and the message, as in "409 Row 1 has changed". */
    String refusal() {
      return status + " " + json().path("error").asText();
    }
  }

  Api(int port) {
    this(port, List.of());
  }

  /** The credentials are {@code name:password}. */
  public static Api signedIn(int port, String credentials) {
    return new Api(port)
        .with(
            "Authorization",
            "Basic "
                + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8)));
  }

  Api with(String header, String value) {
    return new Api(port, Stream.concat(headers.stream(), Stream.of(header, value)).toList());
  }

  public Answer get(String path) {
    return send(request(path).GET());
  }

  /** Posts JSON that is written with single quotes. */
  public Answer post(String path, String json) {
    return post(path, "application/json", json.replace('\'', '"'));
  }

  Answer post(String path, String type, String body) {
    return send(request(path).header("Content-Type", type).POST(BodyPublishers.ofString(body)));
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    return headers.isEmpty() ? request : request.headers(headers.toArray(String[]::new));
  }

  private static Answer send(HttpRequest.Builder request) {
    try {
      HttpResponse<String> response =
          HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Answer(response.statusCode(), response.body(), response.headers().map());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
