package io.sluice.app.console;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.Role;
import io.sluice.core.project.Project;
import io.sluice.core.resume.FailedRuns;
import io.sluice.core.review.OpenReview;
import io.sluice.core.review.Reviews;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.ReasonCount;
import io.sluice.core.run.RunJson;
import io.sluice.core.run.RunListing;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.core.undo.Undo;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Reads the audit trail. */
@RestController
@RequestMapping("/api/runs")
class RunsController {
  private static final int MOST_REASONS = 100;

  private final AuditTrail trail;
  private final FailedRuns failedRuns;
  private final Reviews reviews;
  private final Undo undo;
  private final RunListing listing;
  private final Concealment concealment;

  record JobJson(String step, String phase, String state) {}

  record RunDetail(
      @JsonUnwrapped RunJson run,
      boolean resumable,
      @JsonProperty("undoable_until") @Nullable String undoableUntil,
      @JsonProperty("undone_by") @Nullable String undoneBy,
      List<OpenReview.ReviewJson> reviews,
      List<ReasonCount> reasons,
      List<JobJson> jobs,
      MappingJson definition) {}

  RunsController(Project project, Concealment concealment) {
    this.concealment = concealment;
    this.trail = new AuditTrail(project);
    this.failedRuns = new FailedRuns(project);
    this.listing = new RunListing(project);
    this.undo = new Undo(project);
    this.reviews = new Reviews(project);
  }

  @Requires(value = Role.VIEWER, filters = true)
  @GetMapping
  List<RunJson> runs(
      @RequestParam(required = false) @Nullable String mapping,
      @RequestParam(defaultValue = "0") int offset,
      @RequestParam(defaultValue = "30") int limit,
      @RequestAttribute Caller caller) {
    if (offset < 0) {
      throw SluiceException.invalid("'offset' must be 0 or more, not " + offset);
    }
    return page(caller, mapping, offset, Requests.pageSize(limit)).stream()
        .map(trail::result)
        .map(result -> concealment.cover(caller, listing.json(result)))
        .toList();
  }

  private List<RunSummary> page(Caller caller, @Nullable String mapping, int offset, int limit) {
    if (mapping != null) {
      caller.require(Role.VIEWER, mapping);
    } else if (!caller.seesAll()) {
      int most = (int) Math.min((long) offset + limit, Integer.MAX_VALUE);
      return caller.mappings().stream()
          .flatMap(name -> trail.runs(name, 0, most).stream())
          .sorted(
              Comparator.comparing(RunSummary::startedAt).thenComparing(RunSummary::id).reversed())
          .skip(offset)
          .limit(limit)
          .toList();
    }
    return trail.runs(mapping, offset, limit);
  }

  @Requires(Role.VIEWER)
  @GetMapping("/{run}")
  RunDetail run(@PathVariable("run") String id, @RequestAttribute Caller caller) {
    RunResult result = trail.result(trail.get(id));
    RunSummary run = result.run();
    return new RunDetail(
        concealment.cover(caller, listing.json(result)),
        run.status() == Status.SUSPENDED || failedRuns.isResumable(run),
        undo.possibleUntil(run).map(Instant::toString).orElse(null),
        undo.undoneBy(run).orElse(null),
        reviews.of(run).stream().map(OpenReview::json).toList(),
        trail.topReasons(run, MOST_REASONS),
        trail.jobs(run).stream().map(RunsController::json).toList(),
        MappingJson.of(trail.mapping(run)));
  }

  @Requires(Role.VIEWER)
  @GetMapping("/{run}/diagram")
  RunDiagram diagram(
      @PathVariable("run") String id, @RequestParam(required = false) @Nullable String step) {
    RunSummary run = trail.get(id);
    RunResult result = trail.result(run);
    return step == null
        ? RunDiagram.ofRun(trail.mapping(run), result, trail.jobs(run))
        : RunDiagram.ofStep(trail.mapping(run), result, trail.jobs(run), step);
  }

  private static JobJson json(JobRecord job) {
    return new JobJson(job.step(), job.phase(), job.state().name().toLowerCase(Locale.ROOT));
  }
}
