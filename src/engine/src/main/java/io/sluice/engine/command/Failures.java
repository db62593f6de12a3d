package io.sluice.engine.command;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.nio.charset.StandardCharsets;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a caller is told when a call fails. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  /** A status travels percent-encoded in headers, of which clients accept 8 KB. */
  private static final int LONGEST_DESCRIPTION_BYTES = 2_400;

  private Failures() {}

  /** A refusal keeps its status. Anything else is the engine's own fault, and is logged. */
  public static Status statusOf(Throwable failure) {
    if (failure instanceof StatusRuntimeException refusal) {
      return shortened(refusal.getStatus());
    }
    LOG.error("A call to the embedded engine failed", failure);
    return shortened(Status.INTERNAL.withDescription(failure.toString()));
  }

  static Status shortened(Status status) {
    byte[] text = String.valueOf(status.getDescription()).getBytes(StandardCharsets.UTF_8);
    return text.length <= LONGEST_DESCRIPTION_BYTES
        ? status
        : status.withDescription(
            new String(text, 0, LONGEST_DESCRIPTION_BYTES, StandardCharsets.UTF_8) + "...");
  }
}
