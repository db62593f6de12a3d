package io.sluice.core.errorstack;

import java.util.Locale;

/** Where a row of the error stack stands. */
public enum ErrorState {
  REJECTED,
  /** Waiting behind a rejected row with its semantic key. */
  HELD,
  RESOLVED,
  SUPERSEDED,
  DISCARDED,
  /** A bad row of a terminated step or a dry run: there to be read, and never recycled. */
  TRACED,
  /**
   * A row of a table that a check has found to be bad. It is never recycled, and is resolved once
   * it is mended there.
   */
  FOUND;

  /** The condition on {@code state} for the rows that a run takes up. */
  public static final String IS_OPEN = "state in ('rejected', 'held')";

  /** The condition on the stack for the rows whose fix applies to new ones. */
  public static final String IS_FIXED =
      "fixed_at is not null and state not in ('traced', 'discarded')";

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static ErrorState of(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }

  public boolean isOpen() {
    return this == REJECTED || this == HELD;
  }
}
