package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;
import io.sluice.spi.yaml.Origin;
import java.util.Set;

/** SQL that runs after the steps, if the run's status so far matches one of {@code when}. */
public record Post(String sql, Set<When> when, Origin origin) {
  public Post {
    when = Copies.ordered(when);
  }

  /** The statuses of a run that this SQL follows. */
  public enum When implements Keyword {
    ON_SUCCESS,
    ON_WARNING,
    ON_ERROR,
    ALWAYS
  }
}
