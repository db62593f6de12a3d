package io.sluice.core.load;

import java.util.Locale;

/** The tasks of the strategy models. */
public enum Phase {
  /** Takes the target's lease, plans the step, and copies the input rows. */
  STAGE,
  /** Copies one part of the input rows, where {@code stage} has only split them. */
  PART,
  /** Makes one staging of the parts. */
  GATHER,
  /** Adds the open rows that the run takes up, and applies stewards' fixes to new rows. */
  RECYCLE,
  /** Maps and judges every row. */
  CHECK,
  /** Finds the rows that only the database refuses. */
  ISOLATE,
  /** Writes target, error stack, watermark and counts. */
  APPLY,
  /** Ends a terminated step in error, keeping its bad rows for reading. */
  TRACE,
  /** Drops the staging and frees the lease, however the step went. */
  DROP;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
