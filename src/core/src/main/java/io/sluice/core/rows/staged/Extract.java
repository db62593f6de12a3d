package io.sluice.core.rows.staged;

import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.sql.Range;
import io.sluice.core.step.StepState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was staged.
 *
 * @param lastRow the highest row number; a watermark may leave gaps below it
 * @param batch what the rows that this execution stores in the error stack have in common
 * @param files what {@code once} is to remember of each file, by path
 * @param mark null unless the step was staged under work schema version 1
 * @param recycled the open rows taken up, which are numbered from {@code -recycled} to -1
 * @param fixed the new rows to which an earlier fix was applied
 */
public record Extract(
    long read,
    long lastRow,
    long batch,
    Map<String, String> files,
    @Nullable VersionOneMark mark,
    long recycled,
    long fixed) {

  public static final StepState.Part<Extract> PART = new StepState.Part<>("extract", Extract.class);

  /**
   * Where the watermark will stand, in a step that was staged under work schema version 1.
   *
   * @param continues whether the rows remembered so far stay
   */
  public record VersionOneMark(
      @Nullable String value, @Nullable String windowStart, boolean continues) {}

  public Extract withStackRows(long recycledRows, long fixedRows) {
    return new Extract(read, lastRow, batch, files, mark, recycledRows, fixedRows);
  }

  public Range rows() {
    return new Range(recycled == 0 ? 1 : -recycled, lastRow);
  }

  public Counts counts() {
    return Counts.NONE.plus(Count.READ, read).plus(Count.RECYCLED, recycled);
  }
}
