package io.sluice.core.queue;

import io.sluice.spi.source.ServiceSettings;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A broker's queue, open for one thread. What is not acknowledged when it is closed comes again.
 */
public interface MessageQueue extends AutoCloseable {
  /** Opens queues. It is found by {@code ServiceLoader}, when one is first used. */
  interface Provider {
    /** A queue that is only browsed shows its messages, and keeps them. */
    MessageQueue open(
        ServiceSettings settings, String queue, boolean browsing, ClassLoader plugins);
  }

  /**
   * A message.
   *
   * @param id the same in every delivery
   * @param fault why the body is only a likeness of the message's; null if it is the message's text
   */
  record Message(String id, String body, @Nullable String fault) {}

  /** The next message, unless none comes in time. One that cannot be kept as text is a fault. */
  Optional<Message> next(Duration wait);

  /** Takes the messages so far off the queue. */
  void acknowledge();

  @Override
  void close();
}
