package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.bpmn.Schedule;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.StepSummary;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Silence;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.RunListing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;

/**
 * What the first page points out besides failed runs: late mappings, and how long rows have waited.
 */
@RestController
class AttentionController {
  /** A firing may have to wait for a worker. */
  private static final Duration GRACE = Duration.ofMinutes(5);

  private static final List<Duration> AGES =
      List.of(Duration.ofDays(1), Duration.ofDays(7), Duration.ofDays(30));

  private final Project project;
  private final ErrorReader reader;

  record Attention(List<Late> late, List<Backlog> open) {}

  /**
   * A mapping that should have run.
   *
   * @param cause {@code schedule} if it has fired with no run, or {@code no_success} if an alert's
   *     limit has passed
   */
  record Late(String mapping, String cause, Instant due) {}

  /**
   * The open rows or findings of one reason.
   *
   * @param byAge those stored within a day, a week and 30 days, and the older ones
   */
  record Backlog(
      String mapping,
      String step,
      String kind,
      String check,
      long rows,
      Instant oldest,
      @JsonProperty("by_age") List<Long> byAge) {}

  AttentionController(Project project, ErrorReader reader) {
    this.project = project;
    this.reader = reader;
  }

  @Requires(value = Role.VIEWER, filters = true)
  @GetMapping("/api/attention")
  Attention attention(@RequestAttribute Caller caller) {
    Instant now = project.clock().instant();
    List<Late> late = new ArrayList<>();
    List<Backlog> open = new ArrayList<>();
    Outages outages = new Outages(project);
    for (String name : caller.mappings()) {
      try {
        Attention own = outages.read(name, mapping -> of(mapping, now));
        late.addAll(own.late());
        open.addAll(own.open());
      } catch (SluiceException shownAmongTheMappings) {
        // One mapping that is wrong, or whose database is down, must not hide the others.
      }
    }
    open.sort(Comparator.comparing(Backlog::oldest).thenComparing(backlog -> -backlog.rows()));
    return new Attention(late, open);
  }

  private Attention of(Mapping mapping, Instant now) {
    return new Attention(
        Stream.concat(
                missedFiring(mapping, now).stream(), missedSuccess(mapping.name(), now).stream())
            .sorted(Comparator.comparing(Late::due))
            .limit(1)
            .toList(),
        reader.summary(mapping, null).stream()
            .flatMap(
                step ->
                    step.reasons().stream()
                        .map(reason -> backlog(mapping.name(), step.step(), reason, now)))
            .toList());
  }

  private Optional<Late> missedFiring(Mapping mapping, Instant now) {
    return Schedule.of(mapping)
        .flatMap(
            schedule ->
                new RunListing(project)
                    .last(mapping.name(), Mode.RUN)
                    .map(run -> schedule.next(run.startedAt())))
        .filter(due -> due.plus(GRACE).isBefore(now))
        .map(due -> new Late(mapping.name(), "schedule", due));
  }

  private Optional<Late> missedSuccess(String mapping, Instant now) {
    return project.folder().settings().destinations().stream()
        .filter(destination -> destination.covers(mapping))
        .flatMap(destination -> Stream.ofNullable(destination.noSuccessFor()))
        .min(Comparator.naturalOrder())
        .flatMap(limit -> silentSince(mapping).map(since -> since.plus(limit)))
        .filter(due -> due.isBefore(now))
        .map(due -> new Late(mapping, "no_success", due));
  }

  private Optional<Instant> silentSince(String mapping) {
    AuditTrail trail = new AuditTrail(project);
    return trail.connections(mapping).stream()
        .flatMap(connection -> trail.withWorkSchema(connection).stream())
        .flatMap(
            database -> database.read(session -> new Silence(session, mapping).known()).stream())
        .map(since -> since.toInstant(ZoneOffset.UTC))
        .findFirst();
  }

  private static Backlog backlog(
      String mapping, String step, StepSummary.Group reason, Instant now) {
    List<Long> byAge = new ArrayList<>(Collections.nCopies(AGES.size() + 1, 0L));
    reason
        .stored()
        .forEach(
            (time, rows) -> {
              int passed = (int) AGES.stream().filter(age -> time.plus(age).isBefore(now)).count();
              byAge.set(passed, byAge.get(passed) + rows);
            });
    return new Backlog(
        mapping,
        step,
        reason.kind(),
        reason.check(),
        reason.rows(),
        Collections.min(reason.stored().keySet()),
        byAge);
  }
}
