package io.sluice.core.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.core.Json;
import io.sluice.spi.source.ServiceSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection's login: basic, a fixed token, or OAuth's client credentials. Threads share it. */
final class Credentials {
  private static final int SHORTEST_SECRET_HEADER = 6;
  private static final int CHARACTERS_QUOTED = 300;

  private final WebConnection connection;
  private final ServiceSettings settings;
  private final Function<HttpRequest, Answer> sender;
  private final Set<String> secrets = ConcurrentHashMap.newKeySet();
  private @Nullable String issued;
  private long renewAt;

  Credentials(WebConnection connection, Function<HttpRequest, Answer> sender) {
    this.connection = connection;
    this.settings = connection.settings();
    this.sender = sender;
    Stream.of("password", "token", "client_secret")
        .flatMap(key -> settings.find(key).stream())
        .forEach(this::keepSecret);
    Stream.concat(
            connection.headers().values().stream(), settings.entries("params").values().stream())
        .flatMap(value -> Stream.concat(Stream.of(value), Stream.of(value.split(" ", -1))))
        .filter(value -> value.length() >= SHORTEST_SECRET_HEADER)
        .forEach(this::keepSecret);
    // Some services take their key as the user's name.
    if (settings.find("password").orElse("").length() < SHORTEST_SECRET_HEADER) {
      settings.find("user").ifPresent(this::keepSecret);
    }
  }

  /** The value of the header {@code Authorization}. */
  synchronized Optional<String> authorization() {
    Optional<URI> issuer = connection.tokenUrl();
    if (issuer.isEmpty()) {
      return settings
          .find("user")
          .map(user -> basic(user, settings.find("password").orElse("")))
          .or(() -> settings.find("token").map(token -> "Bearer " + token.strip()));
    }
    if (issued == null || System.nanoTime() - renewAt >= 0) {
      issued = "Bearer " + fetchToken(issuer.get());
    }
    return Optional.of(issued);
  }

  /** Hears that the service has refused this value, and says whether another can be had. */
  synchronized boolean renew(String refused) {
    if (refused.equals(issued)) {
      issued = null;
    }
    return connection.tokenUrl().isPresent();
  }

  /** A service's own words, short and without the secrets that it may have echoed. */
  String quote(String text) {
    String safe = text;
    for (String secret :
        secrets.stream().sorted(Comparator.comparing(String::length).reversed()).toList()) {
      safe = safe.replace(secret, "***");
    }
    safe = safe.replaceAll("[\\s\\p{Cntrl}]+", " ");
    return safe.codePointCount(0, safe.length()) <= CHARACTERS_QUOTED
        ? safe
        : safe.substring(0, safe.offsetByCodePoints(0, CHARACTERS_QUOTED)) + "…";
  }

  /** The standard has the client log in by a header, but lets a server want it in the form. */
  private String fetchToken(URI issuer) {
    String login =
        basic(Urls.escape(settings.get("client_id")), Urls.escape(settings.get("client_secret")));
    try (Answer answer =
        sender.apply(tokenRequest(issuer).header("Authorization", login).build())) {
      if (answer.status() != 400 && answer.status() != 401) {
        return tokenIn(answer);
      }
    }
    try (Answer answer = sender.apply(tokenRequest(issuer, "client_id", "client_secret").build())) {
      return tokenIn(answer);
    }
  }

  private HttpRequest.Builder tokenRequest(URI issuer, String... more) {
    List<String> keys = new ArrayList<>(List.of("scope", "audience"));
    keys.addAll(List.of(more));
    String form =
        keys.stream()
            .flatMap(key -> settings.find(key).map(text -> key + "=" + Urls.escape(text)).stream())
            .map(pair -> "&" + pair)
            .collect(Collectors.joining("", "grant_type=client_credentials", ""));
    return HttpRequest.newBuilder(issuer)
        .header("Accept", "application/json")
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(HttpRequest.BodyPublishers.ofString(form));
  }

  private String tokenIn(Answer answer) {
    JsonNode grant;
    try {
      grant = Json.read(answer.start(), JsonNode.class);
    } catch (IOException | UncheckedIOException mayQuoteTheToken) {
      grant = Json.read("{}", JsonNode.class);
    }
    String token = grant.path("access_token").asText("");
    if (!answer.isSuccess() || !token.matches("[!-~]+")) {
      throw connection.failed(
          "the token service answered %s, and gave no token. Check 'token_url', 'client_id', 'client_secret' and 'scope'."
              .formatted((answer.status() + " " + quote(grant.path("error").asText(""))).strip()));
    }
    keepSecret(token);
    long seconds = Math.min(grant.path("expires_in").asLong(3_600), 86_400);
    renewAt = System.nanoTime() + Duration.ofSeconds(Math.max(seconds, 0)).toNanos() / 10 * 9;
    return token;
  }

  private String basic(String user, String password) {
    String encoded =
        Base64.getEncoder()
            .encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
    keepSecret(encoded);
    return "Basic " + encoded;
  }

  private void keepSecret(String written) {
    String secret = written.strip();
    if (!secret.isEmpty()) {
      String json = Json.write(secret);
      String escaped = json.substring(1, json.length() - 1);
      secrets.addAll(List.of(secret, Urls.escape(secret), escaped, escaped.replace("/", "\\/")));
    }
  }
}
