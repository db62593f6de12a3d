package io.sluice.core.target;

import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Failure;

/** The target did not take rows that had passed the checks. */
public final class WriteRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What the refusal was. */
  public enum Cause {
    /** A statement wrote fewer or more rows than were flagged for it. */
    ROW_COUNT,
    KEY_VIOLATION,
    OTHER
  }

  private final Cause reason;

  WriteRefusedException(Cause reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Runs a write, and tells a refusal of its rows from other failures. */
  static void from(Runnable write) {
    try {
      write.run();
    } catch (DatabaseException e) {
      if (e.failure().isCausedByRows()) {
        throw new WriteRefusedException(
            e.failure() == Failure.KEY_VIOLATION ? Cause.KEY_VIOLATION : Cause.OTHER,
            e.getMessage());
      }
      throw e;
    }
  }

  public Cause reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
