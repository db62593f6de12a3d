package io.sluice.core.mapping;

import io.sluice.spi.yaml.Keyword;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of a step's rows stay in temporary storage.
 *
 * @param after empty means that nothing is kept
 * @param period how long, when {@code until} is {@link Until#EXPIRY}
 */
public record Keep(Set<Point> after, Until until, @Nullable Duration period, Detail detail) {
  public static final Keep NOTHING = new Keep(Set.of(), Until.SUCCESS, null, Detail.ALL);

  public Keep {
    after = Copies.ordered(after);
  }

  /** The points of a step at which rows can be kept. */
  public enum Point implements Keyword {
    EXTRACT,
    FILTER,
    HOLD,
    TRANSFORM
  }

  /** What ends the keeping. */
  public enum Until {
    SUCCESS,
    PURGE,
    EXPIRY
  }

  /** All rows, or only the bad ones. */
  public enum Detail implements Keyword {
    ALL,
    ERRORS
  }
}
