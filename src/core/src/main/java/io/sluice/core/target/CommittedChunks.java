package io.sluice.core.target;

import io.sluice.core.ledger.Counts;
import io.sluice.core.sql.Range;
import io.sluice.core.step.StepState;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code resume} step has committed.
 *
 * @param next the position to go on from; null until a chunk of the present judgement is committed
 */
public record CommittedChunks(Counts counts, @Nullable Long next, boolean anyCommitted) {
  public static final StepState.Part<CommittedChunks> PART =
      new StepState.Part<>("progress", CommittedChunks.class);
  public static final CommittedChunks NONE = new CommittedChunks(Counts.NONE, null, false);

  /** The positions that are yet to be written. */
  public Range remaining(Range positions) {
    return next == null ? positions : new Range(next, positions.last());
  }
}
