package io.sluice.core.review;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import io.sluice.api.Internal;
import io.sluice.api.PublicApi;
import io.sluice.core.Plurals;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Runs;
import io.sluice.core.ledger.Timestamps;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Review;
import io.sluice.core.run.ReasonCount;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A steward's task that a run waits for. It has no value from a row.
 *
 * @param instanceKey the process instance that has the user task
 * @param counts the step's, from before the review
 */
@PublicApi
public record OpenReview(
    RunSummary run,
    String step,
    long instanceKey,
    Instant openedAt,
    Review settings,
    Counts counts,
    List<ReasonCount> reasons) {
  private static final int MOST_REASONS = 50;

  /** Oldest first. */
  @Internal
  public static List<OpenReview> all(Session session) {
    record Stored(String runId, String step, long instanceKey, Instant openedAt) {}
    Set<String> alive = new Runs(session).alive(Runs.Filter.ALL).keySet();
    return session
        .list(
            "select v.* from %s v order by opened_at".formatted(session.database().work("reviews")),
            row ->
                new Stored(
                    row.getString("run_id"),
                    row.getString("step_name"),
                    row.getLong("instance_key"),
                    Objects.requireNonNull(Timestamps.read(row, "opened_at"))))
        .stream()
        .filter(stored -> alive.contains(stored.runId()))
        .map(
            stored ->
                of(
                    new RunRecords(session, stored.runId()),
                    stored.step(),
                    stored.instanceKey(),
                    stored.openedAt()))
        .toList();
  }

  static OpenReview of(RunRecords records, String step, long instanceKey, Instant openedAt) {
    RunResult result = records.result();
    return new OpenReview(
        result.run(),
        step,
        instanceKey,
        openedAt,
        Objects.requireNonNull(((LoadStep) records.mapping().step(step)).errors().review()),
        result.step(step).counts(),
        records.topReasons(Integer.MAX_VALUE).stream()
            .filter(reason -> reason.step().equals(step))
            .limit(MOST_REASONS)
            .toList());
  }

  /** What a suspended run says that it waits for. */
  String message() {
    return "Step '%1$s' waits for a review of %2$s. Fix what can be fixed; then `sluice reviews replay %3$s` or `sluice reviews discard %3$s` lets the run go on, and so does completing the task in the console or in Tasklist"
        .formatted(
            step,
            Plurals.count(counts.of(Count.REJECTED) + counts.of(Count.HELD), "bad row"),
            run.id());
  }

  /** Whether a run's message says that it waits for a review. This needs no database. */
  @Internal
  public static boolean isMessage(@Nullable String message) {
    return message != null && message.matches("Step '[^']*' waits for a review .*");
  }

  /** The rows' page in the console at this address. */
  public String link(String consoleUrl) {
    return "%s#/mappings/%s/errors?step=%s&run=%s"
        .formatted(consoleUrl, run.mapping(), step, run.id());
  }

  /** What Jackson writes for it. */
  @JsonValue
  @Internal
  public ReviewJson json() {
    return new ReviewJson(
        run.id(),
        run.mapping(),
        step,
        openedAt.toString(),
        settings.assignee(),
        settings.candidateGroups(),
        counts,
        reasons);
  }

  /** A review, with the step's counts beside its name. */
  @Internal
  public record ReviewJson(
      String run,
      String mapping,
      String step,
      @JsonProperty("opened_at") String openedAt,
      @Nullable String assignee,
      @JsonProperty("candidate_groups") List<String> candidateGroups,
      @JsonIgnore Counts counts,
      List<ReasonCount> reasons) {
    @JsonAnyGetter
    Map<String, Long> byLabel() {
      return counts.byLabel();
    }
  }
}
