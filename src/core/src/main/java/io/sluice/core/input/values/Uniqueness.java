package io.sluice.core.input.values;

import java.util.HashSet;
import java.util.Set;

/**
 * Whether a column's values all differ. Past its room it watches a sample that is chosen by hash,
 * so that equal values are in it together.
 */
final class Uniqueness {
  private static final long ODD_MULTIPLIER = 0x9e3779b97f4a7c15L;

  private final int room;
  private Set<Long> hashes = new HashSet<>();
  private long sampleMask;
  private boolean holds = true;

  Uniqueness(int room) {
    this.room = room;
  }

  void add(String value) {
    if (!holds) {
      return;
    }
    long hash = 1;
    for (int i = 0; i < value.length(); i++) {
      hash = (hash + value.charAt(i)) * ODD_MULTIPLIER;
      hash ^= hash >>> Integer.SIZE;
    }
    if ((hash & sampleMask) == 0 && !hashes.add(hash)) {
      refute();
    } else if (hashes.size() > room) {
      sampleMask = sampleMask * 2 + 1;
      hashes.removeIf(kept -> (kept & sampleMask) != 0);
    }
  }

  void refute() {
    holds = false;
    hashes = Set.of();
  }

  boolean holds() {
    return holds;
  }
}
