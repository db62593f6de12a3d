package io.sluice.engine.command;

import io.grpc.Status;

/** Whoever waits for the one answer to a call, on either transport. */
public interface Caller<A> {
  void answer(A response);

  void refuse(Status status);

  /** Whether the transport knows that nobody listens any more. */
  boolean hasLeft();
}
