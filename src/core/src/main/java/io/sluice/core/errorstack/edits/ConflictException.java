package io.sluice.core.errorstack.edits;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.ErrorStack;

/** An edit was refused, whole, because a run or another steward came first. */
public final class ConflictException extends SluiceException {
  private static final long serialVersionUID = 1L;

  public ConflictException(String message) {
    super(Kind.INVALID, message, null);
  }

  static ConflictException heldBy(String run, ErrorStack stack) {
    return new ConflictException(
        "Run %s is working on the error stack of step '%s', so nothing was changed. Try again when it has ended; if it is suspended, resume or abort it first"
            .formatted(run, stack.step()));
  }
}
