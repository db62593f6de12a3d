package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;

/** What someone may do with a mapping in the console. Each includes those before it. */
public enum Role implements Keyword {
  /** Reads runs and rows, and exports them. */
  VIEWER,
  /** Edits rows, replays them, and completes reviews. */
  STEWARD,
  /** Starts, steers and undoes runs. */
  OPERATOR;

  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }
}
