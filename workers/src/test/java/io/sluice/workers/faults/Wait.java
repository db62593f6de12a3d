package io.sluice.workers.faults;

import io.camunda.client.CamundaClient;
import io.sluice.core.SluiceException;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.gateway.Pause;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waiting for something, through the outages that the faults cause, but not for ever. */
final class Wait {
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final Duration PAUSE = Duration.ofMillis(150);

  private Wait() {}

  static void until(String what, BooleanSupplier condition) {
    get(what, () -> Optional.of(true).filter(yes -> condition.getAsBoolean()));
  }

  /** For what is quick to ask, and may never come. Returns whether it has. */
  static boolean atMost(Duration limit, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(limit);
    while (!condition.getAsBoolean() && Instant.now().isBefore(deadline)) {
      Pause.of(Duration.ofMillis(8));
    }
    return condition.getAsBoolean();
  }

  static <T> T get(String what, Supplier<Optional<T>> source) {
    Instant deadline = Instant.now().plus(LIMIT);
    SluiceException outage = null;
    while (Instant.now().isBefore(deadline)) {
      try {
        Optional<T> found = source.get();
        if (found.isPresent()) {
          return found.get();
        }
      } catch (SluiceException e) {
        if (e.kind() != SluiceException.Kind.TRANSIENT) {
          throw e;
        }
        outage = e;
      }
      Pause.of(PAUSE);
    }
    throw new AssertionError("Gave up waiting until " + what, outage);
  }

  static void forEngine(CamundaClient client) {
    get(
        "the engine answers",
        () ->
            Optional.of(new Gateway(client).call("reach the engine", client.newTopologyRequest())));
  }
}
