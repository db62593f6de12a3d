package io.sluice.core.web;

import io.sluice.core.SluiceException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks one web service, with its credentials, and nobody else. It follows redirects there, and
 * waits and asks again while the service is busy or away. Threads may share it.
 */
public final class WebClient {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final int MOST_REDIRECTS = 5;
  private static final Duration FIRST_WAIT = Duration.ofMillis(500);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final Duration LONGEST_ASKED_WAIT = Duration.ofMinutes(15);

  private final WebConnection connection;
  private final Credentials credentials;
  private final int megabytes;
  private final Runnable cancellation;

  /** A service that asks one thread to wait means them all. */
  private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());

  /**
   * A request.
   *
   * @param shown what messages call it, since its address may hold secrets
   * @param json its body
   */
  public record Request(
      String method,
      URI address,
      String shown,
      @Nullable String json,
      Map<String, String> headers) {
    static Request get(URI address, String shown) {
      return new Request("GET", address, shown, null, Map.of());
    }
  }

  /**
   * Connects to nothing yet.
   *
   * @param megabytes the limit of one answer
   * @param cancellation throws if the work is no longer wanted
   */
  public WebClient(WebConnection connection, int megabytes, Runnable cancellation) {
    this.connection = connection;
    this.megabytes = megabytes;
    this.cancellation = cancellation;
    this.credentials =
        new Credentials(connection, request -> persist(() -> request, "the token service"));
  }

  /** The last answer, whatever its status. A service that gives none is a TRANSIENT fault. */
  public Answer send(Request first) {
    Request request = first;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      Answer answer = loggedIn(request);
      Optional<String> location = answer.header("Location");
      boolean keepsMethod = answer.status() >= 307 || request.method().equals("GET");
      // After any other redirect, nobody knows whether a POST has had its effect.
      if (!REDIRECTS.contains(answer.status())
          || location.isEmpty()
          || !(keepsMethod || answer.status() == 303)) {
        return answer;
      }
      answer.close();
      URI target =
          connection.follow(request.address(), location.get(), first.shown() + " redirects");
      request =
          keepsMethod
              ? new Request(
                  request.method(), target, first.shown(), request.json(), request.headers())
              : Request.get(target, first.shown());
    }
    throw connection.failed(
        "%s redirects more than %d times. Check the path, and the connection's login."
            .formatted(first.shown(), MOST_REDIRECTS));
  }

  /** Such as {@code answered 404: no such code}. */
  public String describe(Answer answer) throws IOException {
    String words = answer.header("Content-Type").orElse("").contains("html") ? "" : answer.start();
    return "answered "
        + answer.status()
        + (words.isEmpty() || words.equals("{}") ? "" : " (" + credentials.quote(words) + ")");
  }

  /** The fault of an answer that ends the step. */
  public SluiceException refusal(String shown, Answer answer) throws IOException {
    String advice;
    if (answer.isPassing()) {
      advice = "Run again when the service is back, or raise the connection's 'retries'.";
    } else if (answer.status() == 401 || answer.status() == 403) {
      advice = "Check the connection's login, and what it may read.";
    } else {
      advice = "Check the path and its parameters.";
    }
    return connection.failed("%s %s. %s".formatted(shown, describe(answer), advice));
  }

  private Answer loggedIn(Request request) {
    Optional<String> authorization = credentials.authorization();
    Supplier<HttpRequest> built = () -> build(request);
    Answer answer = persist(built, request.shown());
    if (answer.status() != 401 || !authorization.map(credentials::renew).orElse(false)) {
      return answer;
    }
    answer.close();
    return persist(built, request.shown());
  }

  private HttpRequest build(Request request) {
    URI address = request.address();
    for (Map.Entry<String, String> param : connection.settings().entries("params").entrySet()) {
      if (!Urls.has(address, param.getKey())) {
        address = Urls.with(address, param.getKey(), param.getValue());
      }
    }
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(address)
            .header("Accept", "application/json, */*;q=0.5")
            .header("Accept-Encoding", "gzip")
            .header("User-Agent", "Sluice");
    if (request.json() != null) {
      builder
          .header("Content-Type", "application/json")
          .method(request.method(), HttpRequest.BodyPublishers.ofString(request.json()));
    }
    connection.headers().forEach(builder::setHeader);
    request.headers().forEach(builder::setHeader);
    credentials.authorization().ifPresent(value -> builder.setHeader("Authorization", value));
    return builder.build();
  }

  /** Each try is built anew, since a token may run out during a wait. */
  private Answer persist(Supplier<HttpRequest> request, String shown) {
    for (int retry = 0; ; retry++) {
      boolean isLast = retry == connection.retries();
      Duration wait = FIRST_WAIT.multipliedBy(1L << retry);
      waitUntil(quietUntil.get());
      try {
        Answer answer =
            Exchange.of(
                request.get(),
                connection.settings().timeout(),
                megabytes * 1_000_000L,
                cancellation);
        if (!answer.isPassing() || isLast) {
          return answer;
        }
        answer.close();
        Optional<Duration> asked = answer.retryAfter();
        if (asked.isPresent()) {
          keepQuiet(asked.get(), shown);
          continue;
        }
      } catch (Body.TooLongException e) {
        throw connection.failed(
            "the answer of %s is longer than the limit of %d MB. Ask for less at a time."
                .formatted(shown, megabytes));
      } catch (IOException e) {
        if (e.getCause() instanceof CertificateException) {
          throw connection.failed(
              "the certificate of %s is not trusted (%s). Check 'url', or add its issuer to Java's trust store."
                  .formatted(shown, why(e)));
        }
        if (isLast) {
          throw connection.fault(
              SluiceException.Kind.TRANSIENT,
              "%s gave no whole answer (%s). Check that the service is up, and 'url' and 'timeout'."
                  .formatted(shown, why(e)));
        }
      }
      waitUntil(System.nanoTime() + Math.min(wait.toNanos(), LONGEST_WAIT.toNanos()));
    }
  }

  private void keepQuiet(Duration asked, String shown) {
    if (asked.compareTo(LONGEST_ASKED_WAIT) > 0) {
      throw connection.failed(
          "%s asks for a wait of %d minutes, and the limit is %d. Run again after that."
              .formatted(shown, asked.toMinutes(), LONGEST_ASKED_WAIT.toMinutes()));
    }
    if (!asked.isNegative()) {
      quietUntil.accumulateAndGet(
          System.nanoTime() + asked.toNanos(), (one, other) -> one - other > 0 ? one : other);
    }
  }

  private void waitUntil(long time) {
    cancellation.run();
    while (time - System.nanoTime() > 0) {
      if (Thread.currentThread().isInterrupted()) {
        throw connection.fault(SluiceException.Kind.TRANSIENT, "the wait was interrupted.");
      }
      LockSupport.parkNanos(Math.min(time - System.nanoTime(), Exchange.TICK.toNanos()));
      cancellation.run();
    }
  }

  private String why(IOException e) {
    return e instanceof ConnectException
        ? "no connection"
        : credentials.quote(Objects.requireNonNullElse(e.getMessage(), "it broke off"));
  }
}
