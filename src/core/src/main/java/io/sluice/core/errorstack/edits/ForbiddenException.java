package io.sluice.core.errorstack.edits;

import io.sluice.core.SluiceException;

/** A user's role does not allow what was asked for. */
public final class ForbiddenException extends SluiceException {
  private static final long serialVersionUID = 1L;

  public ForbiddenException(String message) {
    super(Kind.INVALID, message, null);
  }
}
