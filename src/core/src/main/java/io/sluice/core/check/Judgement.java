package io.sluice.core.check;

import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.StepState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of the checks, for the rows that are yet to be written.
 *
 * @param thorough false where the checks that the database makes itself were left out
 * @param wholeDelta see {@link JudgedRows#whole}
 * @param arranged whether the {@link WriteOrder} has been worked out in full
 * @param replaces whether there are {@link Asides#replacedRows}
 * @param missing the number of {@link MissingRows}
 * @param discarded the number of {@link Asides#discardedRows}, which count as filtered
 * @param warning why {@code delete_missing} deletes less than is missing
 * @param termination the limit that was passed
 */
public record Judgement(
    List<JudgedRows.Group> groups,
    boolean thorough,
    boolean wholeDelta,
    boolean arranged,
    boolean replaces,
    long missing,
    long discarded,
    @Nullable String warning,
    @Nullable String termination) {

  public static final StepState.Part<Judgement> PART =
      new StepState.Part<>("judgement", Judgement.class);

  public Counts counts() {
    return JudgedRows.counts(groups);
  }

  public long badRows() {
    return counts().of(Count.REJECTED) + counts().of(Count.HELD);
  }

  public JudgedRows delta(PlannedStep load) {
    return new JudgedRows(load, wholeDelta);
  }
}
