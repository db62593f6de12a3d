package io.sluice.core.target;

import io.sluice.core.sql.Range;
import io.sluice.core.step.PlannedStep;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The rows that commit together.
 *
 * @param first whether it does what must precede all rows
 * @param last whether it does what must follow them
 */
public record Chunk(Range rows, boolean first, boolean last) {
  public static final Chunk WHOLE = new Chunk(Range.ALL, true, true);

  /** The next chunk of a step whose remaining positions are these. */
  public static Chunk next(PlannedStep load, Range remaining, boolean first) {
    if (!load.resumes()) {
      return WHOLE;
    }
    Range rows = remaining.head(load.step().recovery().commitEvery());
    return new Chunk(rows, first, rows.last() == remaining.last());
  }

  /** All the chunks of those positions, one after another. */
  public static Stream<Chunk> all(PlannedStep load, Range remaining, boolean first) {
    return Stream.iterate(
        next(load, remaining, first),
        Objects::nonNull,
        chunk -> chunk.last() ? null : next(load, remaining.after(chunk.rows()), false));
  }
}
