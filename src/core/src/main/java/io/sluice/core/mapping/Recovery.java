package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;

/**
 * What a step does after a crash or a stop.
 *
 * @param commitEvery rows in each commit under {@link Mode#RESUME}, otherwise 0
 */
public record Recovery(Mode strategy, int commitEvery) {
  public static final Recovery RESTART = new Recovery(Mode.RESTART, 0);

  /** The values of {@code recovery.strategy}. */
  public enum Mode implements Keyword {
    RESTART,
    RESUME,
    FAIL
  }

  public boolean resumes() {
    return strategy == Mode.RESUME;
  }
}
