package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;

/** What a run does after a step has ended in error. */
public enum OnFailure implements Keyword {
  STOP,
  CONTINUE,
  SUSPEND
}
