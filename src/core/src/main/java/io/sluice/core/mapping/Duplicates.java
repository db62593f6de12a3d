package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;

/** What happens to input rows that share an update key. */
public enum Duplicates implements Keyword {
  REJECT,
  LAST
}
