package io.sluice.app.console;

import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Status;
import io.sluice.core.project.Project;
import io.sluice.core.resume.FailedRuns;
import io.sluice.core.review.Reviews;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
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

  record JobJson(String step, String phase, String state) {}

  RunsController(Project project) {
    this.trail = new AuditTrail(project);
    this.failedRuns = new FailedRuns(project);
    this.reviews = new Reviews(project);
  }

  @GetMapping
  List<Map<String, @Nullable Object>> runs(
      @RequestParam(required = false) @Nullable String mapping,
      @RequestParam(defaultValue = "0") int offset,
      @RequestParam(defaultValue = "30") int limit) {
    if (offset < 0) {
      throw SluiceException.invalid("'offset' must be 0 or more, not " + offset);
    }
    return trail.runs(mapping, offset, Requests.pageSize(limit)).stream()
        .map(this::withSteps)
        .toList();
  }

  @GetMapping("/{id}")
  Map<String, @Nullable Object> run(@PathVariable String id) {
    RunSummary run = trail.get(id);
    Map<String, @Nullable Object> json = withSteps(run);
    json.put("resumable", run.status() == Status.SUSPENDED || failedRuns.isResumable(run));
    json.put("reviews", reviews.of(run));
    json.put("reasons", trail.topReasons(run, MOST_REASONS));
    json.put("jobs", trail.jobs(run).stream().map(RunsController::json).toList());
    json.put("definition", MappingJson.of(trail.mapping(run)));
    return json;
  }

  @GetMapping("/{id}/diagram")
  RunDiagram diagram(
      @PathVariable String id, @RequestParam(required = false) @Nullable String step) {
    RunSummary run = trail.get(id);
    RunResult result = trail.result(run);
    return step == null
        ? RunDiagram.ofRun(trail.mapping(run), result, trail.jobs(run))
        : RunDiagram.ofStep(trail.mapping(run), result, trail.jobs(run), step);
  }

  private Map<String, @Nullable Object> withSteps(RunSummary run) {
    RunResult result = trail.result(run);
    Map<String, @Nullable Object> json = new LinkedHashMap<>(result.run().json());
    json.putAll(result.json());
    return json;
  }

  private static JobJson json(JobRecord job) {
    return new JobJson(job.step(), job.phase(), job.state().name().toLowerCase(Locale.ROOT));
  }
}
