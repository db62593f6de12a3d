package io.sluice.engine.runtime;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** The ways in which Zeebe's gateway turns a command down. */
public final class Refusals {
  private Refusals() {}

  public static StatusRuntimeException notFound(String message) {
    return Status.NOT_FOUND.withDescription(message).asRuntimeException();
  }

  public static StatusRuntimeException invalidArgument(String message) {
    return Status.INVALID_ARGUMENT.withDescription(message).asRuntimeException();
  }

  static StatusRuntimeException wrongState(String message) {
    return Status.FAILED_PRECONDITION.withDescription(message).asRuntimeException();
  }

  public static StatusRuntimeException notBuilt(String what) {
    return Status.UNIMPLEMENTED
        .withDescription(
            "Sluice's embedded engine does not support %s. It needs a Camunda 8 cluster"
                .formatted(what))
        .asRuntimeException();
  }

  public static StatusRuntimeException alreadyExists(String message) {
    return Status.ALREADY_EXISTS.withDescription(message).asRuntimeException();
  }
}
