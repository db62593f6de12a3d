package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;

/** How a load step's rows reach its target. */
public enum Strategy implements Keyword {
  APPEND,
  CONTROL_APPEND,
  INCREMENTAL_UPDATE
}
