package io.sluice.workers.alerts;

import io.sluice.core.Plurals;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.RunEvent;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.Destination;
import io.sluice.core.mapping.Destination.Occasion;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunRecords;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What people are told. It is made of names and counts alone, and never of a fault's message.
 *
 * @param event {@code failed}, {@code rejected}, {@code aborted}, {@code open}, {@code no_success}
 *     or {@code test}
 */
record Alert(
    String event,
    String mapping,
    @Nullable String run,
    String title,
    List<String> lines,
    Map<String, Long> counts) {
  static final String KIND = "alert";

  private static final int MOST_REASONS = 5;
  private static final int MOST_STEPS = 20;

  /** The alert for a change of a run, if the destination wants one. */
  static Optional<Alert> of(Session session, RunEvent event, Destination destination) {
    long bad = event.total(Count.REJECTED) + event.total(Count.HELD);
    Stream<Occasion> occasions =
        switch (event.status()) {
          case ERROR ->
              bad > 0 ? Stream.of(Occasion.FAILED, Occasion.REJECTED) : Stream.of(Occasion.FAILED);
          // A run that is resumed starts with the counts that it had.
          case RUNNING -> Stream.empty();
          case SUSPENDED -> Stream.of(Occasion.FAILED);
          case ABORTED -> Stream.of(Occasion.ABORTED);
          default -> bad > 0 ? Stream.of(Occasion.REJECTED) : Stream.empty();
        };
    return occasions
        .filter(destination.on()::contains)
        .findFirst()
        .map(
            occasion ->
                new Alert(
                    occasion.keyword(),
                    event.mapping(),
                    event.runId(),
                    title(event, bad),
                    lines(session, event),
                    event.steps().stream()
                        .map(StepResult::counts)
                        .reduce(Counts.NONE, Counts::plus)
                        .byLabel()));
  }

  /** The page of the console that has the rest. */
  String link(Project project) {
    String encoded = URLEncoder.encode(mapping, StandardCharsets.UTF_8);
    String page =
        run != null
            ? "#/runs/" + run
            : mapping.isEmpty()
                ? ""
                : "#/mappings/" + encoded + (event.equals("open") ? "/errors" : "");
    return project.consoleUrl() + page;
  }

  private static String title(RunEvent event, long bad) {
    return event.mapping()
        + switch (event.status()) {
          case ERROR -> " has failed";
          case SUSPENDED -> " is suspended, and needs attention";
          case ABORTED -> " was aborted";
          default -> " has left " + Plurals.count(bad, "row") + " for a steward";
        };
  }

  private static List<String> lines(Session session, RunEvent event) {
    Stream<String> steps =
        event.steps().stream()
            .filter(step -> step.status() != Status.SUCCESS && step.status() != Status.SKIPPED)
            .limit(MOST_STEPS)
            .map(
                step ->
                    "Step %s: %s".formatted(step.name(), step.status().label())
                        + step.counts().byLabel().entrySet().stream()
                            .filter(count -> count.getValue() > 0)
                            .map(count -> ", " + count.getValue() + " " + count.getKey())
                            .collect(Collectors.joining()));
    Stream<String> reasons =
        new RunRecords(session, event.runId())
            .topReasons(MOST_REASONS).stream()
                .map(
                    reason ->
                        "%s in %s: %s %s"
                            .formatted(
                                Plurals.count(reason.rows(), "row"),
                                reason.step(),
                                reason.kind(),
                                reason.check()));
    return Stream.of(steps, reasons, Stream.of("More: sluice runs " + event.runId()))
        .flatMap(lines -> lines)
        .toList();
  }
}
