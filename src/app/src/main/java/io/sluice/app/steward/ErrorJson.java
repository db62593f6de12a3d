package io.sluice.app.steward;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.RowStory;
import io.sluice.core.errorstack.edits.StepSummary;
import io.sluice.core.mapping.Mapping;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Error rows as the command line and the console's API both give them. Ids are text, because a
 * JavaScript number cannot hold every id.
 */
public final class ErrorJson {
  private ErrorJson() {}

  /** An {@link ErrorRow}. */
  public record Row(
      String id,
      String step,
      String run,
      String state,
      @Nullable String file,
      @Nullable Long line,
      Map<String, @Nullable String> row,
      List<Reason> reasons,
      @JsonProperty("last_run") String lastRun,
      long revision,
      @JsonProperty("stored_at") Instant storedAt,
      @JsonProperty("fixed_at") @Nullable Instant fixedAt,
      boolean edited) {}

  /** What a {@link RowStory} adds to its row. */
  public record History(
      List<RowStory.Edit> edits,
      RowStory.@Nullable Closing closing,
      @JsonProperty("waits_for") @Nullable String waitsFor,
      @JsonProperty("holds_back") long holdsBack,
      @JsonProperty("next_in_line") List<String> nextInLine) {}

  record Story(@JsonUnwrapped Row values, @JsonUnwrapped History history) {}

  /** A mapping's open rows, by step and reason. */
  public record Summary(String mapping, long open, List<StepSummary> steps) {}

  public static Row row(ErrorRow row) {
    return new Row(
        Long.toString(row.id()),
        row.step(),
        row.run(),
        row.state().label(),
        row.file(),
        row.line(),
        row.values(),
        row.reasons(),
        row.lastRun(),
        row.revision(),
        row.storedAt(),
        row.fixedAt(),
        row.edited());
  }

  public static History history(RowStory story) {
    return new History(
        story.edits(),
        story.closing(),
        story.waitsFor() == null ? null : story.waitsFor().toString(),
        story.holdsBack(),
        story.nextInLine().stream().map(String::valueOf).toList());
  }

  static Story story(RowStory story) {
    return new Story(row(story.row()), history(story));
  }

  public static Summary summary(Mapping mapping, List<StepSummary> steps) {
    return new Summary(mapping.name(), steps.stream().mapToLong(StepSummary::open).sum(), steps);
  }
}
