package io.sluice.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** REST calls without Camunda's client, so that a test can send what that never would. */
record PlainHttp(EmbeddedEngine engine) {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  /** The call is a method and a path. */
  HttpRequest.Builder request(String call, String body) {
    int space = call.indexOf(' ');
    return HttpRequest.newBuilder(engine.restAddress().resolve(call.substring(space + 1)))
        .method(call.substring(0, space), HttpRequest.BodyPublishers.ofString(body))
        .header("Content-Type", "application/json")
        .header("Authorization", "Bearer " + engine.token());
  }

  HttpResponse<String> send(String call, String body) throws IOException, InterruptedException {
    return send(request(call, body));
  }

  static HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  static JsonNode json(HttpResponse<String> response) throws IOException {
    return new ObjectMapper().readTree(response.body());
  }
}
