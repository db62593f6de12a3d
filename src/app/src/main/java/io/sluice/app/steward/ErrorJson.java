package io.sluice.app.steward;

import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.RowStory;
import io.sluice.core.errorstack.edits.StepSummary;
import io.sluice.core.mapping.Mapping;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Error rows as the command line and the console's API both give them. */
public final class ErrorJson {
  private ErrorJson() {}

  /** Ids are text, because a JavaScript number cannot hold every id. */
  public static Map<String, @Nullable Object> row(ErrorRow row) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("id", Long.toString(row.id()));
    json.put("step", row.step());
    json.put("run", row.run());
    json.put("state", row.state().label());
    json.put("file", row.file());
    json.put("line", row.line());
    json.put("row", row.values());
    json.put("reasons", row.reasons());
    json.put("last_run", row.lastRun());
    json.put("revision", row.revision());
    json.put("stored_at", row.storedAt());
    json.put("fixed_at", row.fixedAt());
    json.put("edited", row.edited());
    return json;
  }

  public static Map<String, @Nullable Object> story(RowStory story) {
    Map<String, @Nullable Object> json = row(story.row());
    json.put("edits", story.edits());
    json.put("waits_for", story.waitsFor() == null ? null : story.waitsFor().toString());
    json.put("holds_back", story.holdsBack());
    json.put("next_in_line", story.nextInLine().stream().map(String::valueOf).toList());
    return json;
  }

  public static Map<String, Object> summary(Mapping mapping, List<StepSummary> steps) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("mapping", mapping.name());
    json.put("open", steps.stream().mapToLong(StepSummary::open).sum());
    json.put("steps", steps);
    return json;
  }
}
