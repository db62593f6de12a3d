package io.sluice.engine;

import com.google.common.util.concurrent.Uninterruptibles;
import io.camunda.client.CamundaClient;
import io.camunda.client.CamundaClientBuilder;
import io.camunda.client.CredentialsProvider;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** Camunda's Java client, set up for an engine that a test has started. */
public final class Clients {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private Clients() {}

  public static CamundaClientBuilder of(EmbeddedEngine engine) {
    return of(engine.address(), engine.restAddress(), engine.token());
  }

  static CamundaClientBuilder of(URI grpc, URI rest, String token) {
    return CamundaClient.newClientBuilder()
        .applyEnvironmentVariableOverrides(false)
        .grpcAddress(grpc)
        .restAddress(rest)
        .credentialsProvider(
            CredentialsProvider.newBasicAuthCredentialsProviderBuilder()
                .applyEnvironmentOverrides(false)
                .username("test")
                .password(token)
                .build())
        .defaultRequestTimeout(PATIENCE);
  }

  /** Searches lag, so this repeats one until it finds that many. */
  public static <T> List<T> found(int count, Supplier<List<T>> search) {
    Instant deadline = Instant.now().plus(PATIENCE);
    for (long pause = 10; ; pause = Math.min(500, pause + pause / 2)) {
      List<T> items = search.get();
      if (items.size() == count) {
        return items;
      }
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("The search finds %d, not %d".formatted(items.size(), count));
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(pause));
    }
  }
}
