package io.sluice.core.mapping;

import io.sluice.api.PublicApi;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step's {@code errors.review}: who gets the user task when it has rejected rows.
 *
 * @param assignee empty for nobody
 */
@PublicApi
public record Review(String assignee, List<String> candidateGroups) {

  /** Reads {@code true}, {@code false} or a map. */
  static @Nullable Review read(Value value) {
    if (!value.isMap()) {
      return value.flag() ? new Review("", List.of()) : null;
    }
    Section review = value.section("assignee", "candidate_groups");
    return new Review(
        review.or("assignee", Value::text, ""),
        review.or("candidate_groups", groups -> groups.oneOrMore(Value::text), List.of()));
  }
}
