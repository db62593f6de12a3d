package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;
import io.sluice.spi.yaml.Origin;

/** SQL that runs before the steps. */
public record Pre(String sql, RunSteps runSteps, Origin origin) {
  /** After which outcome of this SQL the steps run. */
  public enum RunSteps implements Keyword {
    ON_SUCCESS,
    ON_ERROR,
    ALWAYS
  }
}
