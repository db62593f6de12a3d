package io.sluice.core.web;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;

/**
 * One request and its answer. The JDK's time-out ends with the headers, so this watches the body
 * too.
 */
final class Exchange implements Flow.Subscriber<List<ByteBuffer>> {
  static final Duration TICK = Duration.ofMillis(100);

  /** It follows no redirect, and does not offer plain servers an upgrade that some choke on. */
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Body body;
  private final CompletableFuture<HttpResponse<Void>> outcome = new CompletableFuture<>();
  private volatile long lastHeard = System.nanoTime();

  private Exchange(Body body) {
    this.body = body;
  }

  /**
   * Sends a request, and waits for all of the answer.
   *
   * @param limit the most bytes that the answer may have, also once it is unpacked
   * @param cancellation throws if the work is no longer wanted
   */
  static Answer of(HttpRequest request, Duration silence, long limit, Runnable cancellation)
      throws IOException {
    Body body = new Body(limit);
    try {
      HttpResponse<Void> response = new Exchange(body).await(request, silence, cancellation);
      boolean isPacked =
          response.headers().firstValue("Content-Encoding").orElse("").matches("(?i)(x-)?gzip");
      return new Answer(
          request.uri(),
          response.statusCode(),
          response.headers(),
          isPacked && body.size() > 0 ? body.decoded(GZIPInputStream::new) : body);
    } catch (IOException | RuntimeException e) {
      body.close();
      throw e;
    }
  }

  private HttpResponse<Void> await(HttpRequest request, Duration silence, Runnable cancellation)
      throws IOException {
    CompletableFuture<HttpResponse<Void>> sent =
        CLIENT.sendAsync(request, HttpResponse.BodyHandlers.fromSubscriber(this));
    var unused =
        sent.whenComplete(
            (response, failure) -> {
              if (failure == null) {
                outcome.complete(response);
              } else {
                outcome.completeExceptionally(failure);
              }
            });
    try {
      while (true) {
        try {
          return outcome.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException notYet) {
          cancellation.run();
          if (System.nanoTime() - lastHeard > silence.toNanos()) {
            throw new HttpTimeoutException("it was silent for " + silence.toSeconds() + " s");
          }
        }
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      sent.cancel(true);
    }
  }

  /** Each piece is written before the next is read, so nothing piles up. */
  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    lastHeard = System.nanoTime();
    subscription.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(List<ByteBuffer> pieces) {
    try {
      for (ByteBuffer piece : pieces) {
        body.append(piece);
      }
      lastHeard = System.nanoTime();
    } catch (IOException e) {
      outcome.completeExceptionally(e);
    }
  }

  @Override
  public void onError(Throwable failure) {
    outcome.completeExceptionally(failure);
  }

  @Override
  public void onComplete() {}
}
