package io.sluice.core.input.values;

import java.math.BigDecimal;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** A column's values as dates in one order of day and month, or as times of day. */
final class MomentTally extends Tally {
  /** The decimals of a second that every database keeps. */
  static final int MICROSECONDS = 6;

  private static final int NANOSECONDS = 9;

  long withTime;
  long withZone;
  boolean pastMidnight;
  int scale;

  void add(@Nullable Moment moment, long line) {
    LocalTime time = moment == null ? null : moment.time();
    int decimals =
        time == null
            ? 0
            : Math.max(
                0,
                BigDecimal.valueOf(time.toNanoOfDay(), NANOSECONDS).stripTrailingZeros().scale());
    count(moment != null && decimals <= MICROSECONDS, line);
    withTime += time == null ? 0 : 1;
    pastMidnight |= time != null && !time.equals(LocalTime.MIDNIGHT);
    withZone += moment == null || moment.offset() == null ? 0 : 1;
    scale = Math.max(scale, decimals);
  }

  void addAll(MomentTally other) {
    addCounts(other);
    withTime += other.withTime;
    pastMidnight |= other.pastMidnight;
    withZone += other.withZone;
    scale = Math.max(scale, other.scale);
  }
}
