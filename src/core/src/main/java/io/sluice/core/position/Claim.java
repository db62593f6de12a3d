package io.sluice.core.position;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one of a step's positions that a run goes on from, and will move.
 *
 * @param scope its number among the step's
 * @param earlier what it was last taken over; null if it is new, or that was not recorded
 * @param obsolete the scopes that the run's commit removes
 */
public record Claim(
    int scope, Basis basis, @Nullable Basis earlier, @Nullable Mark mark, List<Integer> obsolete) {

  /** The same position, with nothing remembered. */
  Claim anew() {
    return new Claim(
        scope, basis, null, null, Stream.concat(obsolete.stream(), Stream.of(scope)).toList());
  }

  boolean startsAnew() {
    return obsolete.contains(scope);
  }
}
