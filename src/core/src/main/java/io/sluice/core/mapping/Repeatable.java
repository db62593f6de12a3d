package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;

/** Whether a flow node gives the same rows in the same order on every run. */
public enum Repeatable implements Keyword {
  ALWAYS,
  INPUT_ORDER,
  NEVER
}
