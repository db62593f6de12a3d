package io.sluice.core.check;

import io.sluice.core.database.Session;

/** What the rows of earlier runs, which rest in the error stack, mean for the rows being judged. */
public interface EarlierRows {
  /** Fills {@link Asides#replacedRows}, and says whether it has any. */
  boolean findReplaced(Session session, boolean anyDiscarded);

  /** Whether any new row may be one that a steward has discarded. */
  boolean mayHaveDiscards(Session session);

  /** Adds to {@link Asides#discardedRows} from the rows at fault, and returns how many. */
  long findDiscarded(Session session, JudgedRows delta);

  /** Rejects the recycled rows that may be older than the target's. */
  void rejectUnsure(Session session, JudgedRows delta);

  /**
   * The open rows that the run does not take up, with their {@code line_key}, {@code row_key} and,
   * where the step has units, {@code unit_key}.
   */
  String leftOpen(Session session, Asides asides);
}
