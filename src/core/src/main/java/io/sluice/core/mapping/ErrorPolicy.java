package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;

/** What bad rows do to a step and its valid rows. */
public enum ErrorPolicy implements Keyword {
  LOAD_AND_WARN,
  LOAD_AND_PASS,
  LOAD_AND_FAIL,
  FAIL_AND_TRACE,
  FAIL_FAST;

  /** Whether valid rows are loaded although others are bad. */
  public boolean loadsValidRows() {
    return this != FAIL_AND_TRACE && this != FAIL_FAST;
  }
}
