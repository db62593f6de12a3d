package io.sluice.core.check;

import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import org.jspecify.annotations.Nullable;

/**
 * The target rows that go because the input lacks them.
 *
 * @param candidates the relation of the target rows that could have gone
 * @param warning why they are fewer than the input lacks
 */
public record Missing(long rows, String candidates, @Nullable String warning) {
  public static final Missing NONE = new Missing(0, "", null);

  /** It has each one's key, as values and as text, and its level in the order of writing. */
  public static WorkTable table(PlannedStep load) {
    return load.table("missing");
  }
}
