package io.sluice.workers;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.input.file.DocumentReference;
import io.sluice.core.input.file.DocumentStore;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.gateway.GatewayException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Fetches documents over Camunda's REST API, a buffer at a time. */
final class CamundaDocuments implements DocumentStore {
  /** The client's stream neither ends nor fails when the connection breaks. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  private final Gateway gateway;

  CamundaDocuments(Gateway gateway) {
    this.gateway = gateway;
  }

  @Override
  public void fetch(DocumentReference document, Path file, Cancellation cancellation) {
    InputStream content = open(document);
    FutureTask<Long> copying = new FutureTask<>(() -> Files.copy(content, file));
    Threads.named("document").newThread(copying).start();
    try (content) {
      long size = await(copying, file, cancellation);
      if (document.size() != null && size != document.size()) {
        throw new IOException(
            "%d bytes arrived, but its reference says %d".formatted(size, document.size()));
      }
    } catch (IOException e) {
      throw new SluiceException(
          SluiceException.Kind.TRANSIENT,
          "The document %s did not arrive whole: %s".formatted(document.fileName(), e.getMessage()),
          e);
    } finally {
      copying.cancel(true);
    }
  }

  private InputStream open(DocumentReference document) {

    try {
      return gateway.callOverRest(
          "fetch the document " + document.fileName(),
          gateway
              .client()
              .newDocumentContentGetRequest(document.id())
              .storeId(document.storeId())
              .contentHash(document.contentHash()));
    } catch (GatewayException e) {
      if (!e.isNotFound()) {
        throw e;
      }
      throw SluiceException.failed(
          "Camunda has no document %s (%s): it was deleted, or has expired%s. Upload it again, and start a new run"
              .formatted(
                  document.fileName(),
                  document.id(),
                  document.expiresAt() == null
                      ? ""
                      : " (its time ends at %s)".formatted(document.expiresAt())),
          e);
    }
  }

  private static long await(Future<Long> copying, Path file, Cancellation cancellation)
      throws IOException {
    long arrived = 0;
    Instant lastHeard = Instant.now();
    while (lastHeard.plus(LONGEST_SILENCE).isAfter(Instant.now())) {
      try {
        return copying.get(BETWEEN_LOOKS.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillAtWork) {
        cancellation.throwIfCancelled();
        if (file.toFile().length() > arrived) {
          arrived = file.toFile().length();
          lastHeard = Instant.now();
        }
      } catch (ExecutionException e) {
        throw new IOException(String.valueOf(e.getCause()), e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the worker was interrupted");
      }
    }
    throw new IOException("nothing came for %d s".formatted(LONGEST_SILENCE.toSeconds()));
  }
}
