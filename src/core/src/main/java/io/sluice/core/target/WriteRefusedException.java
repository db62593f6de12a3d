package io.sluice.core.target;

import io.sluice.core.SluiceException;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Failure;
import io.sluice.core.database.TableName;
import java.util.function.LongSupplier;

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

  /**
   * Runs a removal of rows that no input row names. None is to blame if it fails, so there is
   * nothing to isolate.
   */
  public static long blamingNoRow(String whatFails, LongSupplier removal) {
    try {
      return removal.getAsLong();
    } catch (DatabaseException e) {
      throw e.failure().isCausedByRows()
          ? SluiceException.failed(whatFails + ": " + e.getMessage(), e)
          : e;
    }
  }

  /** Refuses a statement that has not written as many rows as it was given. */
  public static void requireCount(TableName table, String done, long expected, long written) {
    if (written != expected) {
      throw new WriteRefusedException(
          Cause.ROW_COUNT,
          "%s reports %d rows %s instead of %d: a trigger, a rule or another writer is in the way"
              .formatted(table, written, done, expected));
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
