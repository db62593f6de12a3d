package io.sluice.core.ledger;

import io.sluice.api.PublicApi;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A step's row counts. One that is absent is 0. */
@PublicApi
public record Counts(Map<Count, Long> values) {
  public static final Counts NONE = new Counts(Map.of());

  private static final Set<Count> OUTCOMES = EnumSet.range(Count.FILTERED, Count.SUPERSEDED);

  public Counts {
    Map<Count, Long> all = new EnumMap<>(Count.class);
    for (Count count : Count.values()) {
      all.put(count, values.getOrDefault(count, 0L));
    }
    values = Collections.unmodifiableMap(all);
  }

  public long of(Count count) {
    return values.getOrDefault(count, 0L);
  }

  public Counts plus(Count count, long rows) {
    return plus(new Counts(Map.of(count, rows)));
  }

  public Counts plus(Counts other) {
    Map<Count, Long> sums = new EnumMap<>(values);
    other.values.forEach((count, rows) -> sums.merge(count, rows, Long::sum));
    return new Counts(sums);
  }

  public long rowsIn() {
    return of(Count.READ) + of(Count.RECYCLED);
  }

  /** The rows that have met their end. A finished step has as many as {@link #rowsIn}. */
  public long rowsOut() {
    return OUTCOMES.stream().mapToLong(this::of).sum();
  }

  /** Every count by its label. */
  public Map<String, Long> byLabel() {
    Map<String, Long> labelled = new LinkedHashMap<>();
    values.forEach((count, rows) -> labelled.put(count.label(), rows));
    return labelled;
  }
}
