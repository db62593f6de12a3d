package io.sluice.workers.gateway;

import io.camunda.client.CredentialsProvider;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds calls back while the client's credentials are refused. Each would ask for a new token, and
 * a token service may allow one request a second to everyone behind an address.
 */
final class Admission {
  private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(32);

  private final @Nullable CredentialsProvider credentials;
  private @Nullable Fault refusal;
  private Duration wait = FIRST_WAIT;
  private Instant nextTry = Instant.MIN;

  Admission(@Nullable CredentialsProvider credentials) {
    this.credentials = credentials;
  }

  /**
   * Why a call cannot be sent now. The token is fetched here, by one caller at a time, because the
   * client would report a failure to get it as a lost connection.
   */
  synchronized Optional<Fault> obstacle() {
    if (refusal != null) {
      if (Instant.now().isBefore(nextTry)) {
        return Optional.of(refusal);
      }
      waitFor(wait.equals(LONGEST_WAIT) ? wait : wait.multipliedBy(2));
    }
    try {
      if (credentials != null) {
        credentials.applyCredentials((header, value) -> {});
      }
      if (refusal != null && refusal.cause() != Fault.Cause.UNAUTHENTICATED) {
        refusal = null;
      }
      return Optional.empty();
    } catch (IOException e) {
      Fault fault = Fault.ofTokenRequest(e);
      refused(fault);
      return Optional.of(fault);
    }
  }

  synchronized void refused(Fault fault) {
    waitFor(refusal == null ? FIRST_WAIT : wait);
    refusal = fault;
  }

  synchronized void granted() {
    refusal = null;
  }

  private void waitFor(Duration time) {
    wait = time;
    nextTry = Instant.now().plus(time);
  }
}
