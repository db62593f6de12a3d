package io.sluice.workers.gateway;

import io.sluice.core.SluiceException;
import org.jspecify.annotations.Nullable;

/** A call that the engine refused, or that did not reach it. */
public final class GatewayException extends SluiceException {
  private static final long serialVersionUID = 1L;

  private final Fault.Cause reason;

  GatewayException(String action, Fault fault, String address, @Nullable Throwable cause) {
    super(fault.kind(), "Cannot %s: %s".formatted(action, fault.explain(address)), cause);
    this.reason = fault.cause();
  }

  /** Whether the engine itself has said that it has no such thing. */
  public boolean isNotFound() {
    return reason == Fault.Cause.NOT_FOUND;
  }

  Fault.Cause reason() {
    return reason;
  }
}
