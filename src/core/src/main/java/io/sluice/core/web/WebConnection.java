package io.sluice.core.web;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A web service as {@code sluice.yaml} describes it. Its faults quote no value from there. */
public final class WebConnection {
  public static final ServiceKind KIND =
      new ServiceKind(
          "a web service",
          List.of("https://", "http://"),
          List.of(
              "user",
              "password",
              "token",
              "token_url",
              "client_id",
              "client_secret",
              "scope",
              "audience",
              "headers",
              "params",
              "timeout",
              "retries"),
          List.of());

  private static final String RETRIES = "4";

  private final ServiceSettings settings;
  private final URI base;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Refuses settings that make no sense. It connects to nothing. */
  public WebConnection(ServiceSettings settings) {
    this.settings = settings;
    this.base = address("url", settings.url().replaceFirst("/+$", ""));
    if (base.getRawQuery() != null) {
      throw invalid("'url' cannot have a query. Give its parts under 'params'.");
    }
    for (String key : List.of("headers", "params")) {
      if (has(key)) {
        throw invalid("'%s' must be a map, such as {name: \"${VALUE}\"}.".formatted(key));
      }
    }
    settings.entries("headers").forEach((name, value) -> headers.put(name, value.strip()));
    headers.forEach(this::checkHeader);
    checkLogin();
    if (!settings.find("retries").orElse(RETRIES).matches("1?\\d|20")) {
      throw invalid("'retries' must be a whole number from 0 to 20.");
    }
  }

  ServiceSettings settings() {
    return settings;
  }

  Map<String, String> headers() {
    return headers;
  }

  int retries() {
    return Integer.parseInt(settings.find("retries").orElse(RETRIES));
  }

  Optional<URI> tokenUrl() {
    return settings.find("token_url").map(url -> address("token_url", url.strip()));
  }

  /** The address of a path and query that are escaped already. */
  public URI at(String path) {
    return URI.create(base + (path.startsWith("/") ? "" : "/") + path);
  }

  /**
   * Where a link or redirect leads, which must be this service.
   *
   * @param what the start of a sentence, such as {@code /orders redirects}
   */
  URI follow(URI page, String link, String what) {
    URI target =
        Urls.resolve(page, link)
            .orElseThrow(() -> failed(what + " to something that is no web address."));
    String own = Urls.origin(base);
    String other = Urls.origin(target);
    // Behind a proxy that does its encryption, a service often calls itself http.
    if (!other.equals(own) && !other.replaceFirst("^http:", "https:").equals(own)) {
      throw failed(
          "%s to %s, and requests go only to %s. If the service has moved, change the connection's 'url'."
              .formatted(what, other, own));
    }
    String query = target.getRawQuery();
    return URI.create(own + target.getRawPath() + (query == null ? "" : "?" + query));
  }

  SluiceException failed(String message) {
    return fault(SluiceException.Kind.FAILED, message);
  }

  SluiceException fault(SluiceException.Kind kind, String message) {
    return new SluiceException(
        kind, "Connection '%s': %s".formatted(settings.name(), message), null);
  }

  private void checkLogin() {
    List<String> logins = Stream.of("user", "token", "token_url").filter(this::has).toList();
    if (logins.size() + (headers.containsKey("Authorization") ? 1 : 0) > 1) {
      throw invalid("give only one of 'user', 'token', 'token_url' and an Authorization header.");
    }
    needs("password", "user");
    for (String key : List.of("client_id", "client_secret")) {
      needs("token_url", key);
    }
    for (String key : List.of("client_id", "client_secret", "scope", "audience")) {
      needs(key, "token_url");
    }
    settings.find("token_url").ifPresent(url -> address("token_url", url.strip()));
    settings.find("token").ifPresent(token -> checkHeader("Authorization", token.strip()));
  }

  private void checkHeader(String name, String value) {
    try {
      HttpRequest.newBuilder().header(name, value);
    } catch (IllegalArgumentException quotesTheValue) {
      throw invalid(
          "the header '%s' cannot be set, or its value holds a line break or a letter that no header can."
              .formatted(name));
    }
  }

  private void needs(String key, String other) {
    if (has(key) && !has(other)) {
      throw invalid("'%s' needs '%s'. Add it.".formatted(key, other));
    }
  }

  private boolean has(String key) {
    return settings.find(key).isPresent();
  }

  private URI address(String key, String text) {
    SluiceException fault =
        invalid(
            "'%s' must be an address such as https://api.example.com/v1, with no login in it."
                .formatted(key));
    try {
      URI address = new URI(text);
      if (!KIND.takes(text)
          || address.getHost() == null
          || address.getPort() > 0xffff
          || address.getUserInfo() != null
          || address.getFragment() != null) {
        throw fault;
      }
      return address;
    } catch (URISyntaxException quotesTheAddress) {
      throw fault;
    }
  }

  private SluiceException invalid(String message) {
    return fault(SluiceException.Kind.INVALID, message);
  }
}
