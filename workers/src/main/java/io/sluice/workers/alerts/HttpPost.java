package io.sluice.workers.alerts;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** Posts JSON. It follows no redirect, so that nothing goes to another address. */
final class HttpPost {
  static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Set<Integer> REFUSES_THE_BODY = Set.of(400, 413, 422);
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();

  private HttpPost() {}

  static void send(URI url, String id, Map<String, String> headers, String json)
      throws Undelivered {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .timeout(PATIENCE)
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", id)
            .POST(HttpRequest.BodyPublishers.ofString(json));
    headers.forEach(request::header);
    try {
      // The answer's body is of no use, and might never end.
      HttpResponse<InputStream> response =
          CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      if (response.statusCode() / 100 != 2) {
        throw new Undelivered(
            "it answered with the status " + response.statusCode(),
            REFUSES_THE_BODY.contains(response.statusCode()));
      }
    } catch (IOException e) {
      throw new Undelivered(
          "it cannot be reached (%s)".formatted(e.getClass().getSimpleName()), false);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Undelivered("Sluice was stopped", false);
    }
  }
}
