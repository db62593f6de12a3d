package io.sluice.workers.testing;

import java.util.Locale;

/** How a client sends its commands. */
public enum Transport {
  REST,
  GRPC;

  /** That of the end-to-end tests: REST, unless {@code -Dsluice.transport=grpc}. */
  public static Transport chosen() {
    return valueOf(System.getProperty("sluice.transport", "rest").toUpperCase(Locale.ROOT));
  }
}
