package io.sluice.connectors.history;

import org.jspecify.annotations.Nullable;

/**
 * A row that a step judges: one that it read, or an open one that it took up.
 *
 * @param position its place in the order in which the step takes its rows
 * @param values with the id that a lookup gives it
 * @param open the open row that it is
 */
record Candidate(int position, Row values, Arrival arrival, @Nullable OpenRow open) {
  int batch() {
    return arrival.batch();
  }

  boolean recycled() {
    return open != null;
  }
}
