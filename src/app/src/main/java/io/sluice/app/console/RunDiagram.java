package io.sluice.app.console;

import io.sluice.bpmn.Deployments;
import io.sluice.bpmn.MappingCompiler;
import io.sluice.bpmn.ProcessIds;
import io.sluice.bpmn.Resource;
import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Pre;
import io.sluice.core.mapping.StepOrder;
import io.sluice.core.review.ReviewPhases;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunStepJob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A model with the path that a run took through it. The path comes from the audit trail, because
 * gRPC cannot ask an engine for it.
 *
 * @param path the status of each element that was passed, by its id
 */
record RunDiagram(String xml, Map<String, String> path) {
  private static final String DROP = "drop";
  private static final String PART = "part";

  static RunDiagram ofRun(Mapping mapping, RunResult result, List<JobRecord> jobs) {
    Resource model =
        result.run().mode().replays()
            ? MappingCompiler.compileReplay(mapping)
            : MappingCompiler.compile(mapping);
    ModelWalk walk = new ModelWalk(model);
    if (mapping.triggers().message() == null) {
      walk.visit("run.start", Status.SUCCESS);
    }
    walk.visit("run.begin", Status.SUCCESS);
    visitHooks(walk, result, jobs, "pre", job -> "pre.sql");
    if (!mapping.order().isSideBySide() || result.run().mode().replays()) {
      result.steps().forEach(step -> visitStep(walk, result, jobs, step));
    } else if (letsStepsRun(mapping, result, jobs)) {
      visitBranches(walk, mapping.order(), result, jobs);
    }
    if (jobs.stream().anyMatch(job -> List.of("post", "end").contains(job.phase()))) {
      walk.visit("run.status", Status.SUCCESS);
    }
    visitHooks(walk, result, jobs, "post", job -> "post." + job.step() + ".sql");
    String ending =
        switch (result.status()) {
          case SUCCESS -> "run.succeeded";
          case WARNING -> "run.warned";
          case ERROR -> "run.failed";
          default -> null;
        };
    if (ending != null) {
      walk.visit("run.end", Status.SUCCESS);
      walk.visit(ending, result.status());
    }
    return new RunDiagram(model.text(), walk.path());
  }

  private static void visitStep(
      ModelWalk walk, RunResult result, List<JobRecord> jobs, StepResult step) {
    if (hasRun(jobs, step)) {
      walk.visit("step." + step.name() + ".task", live(step.status(), result));
    }
    visitSuspensions(walk, result, jobs, step);
  }

  private static boolean hasRun(List<JobRecord> jobs, StepResult step) {
    return step.status() != Status.SKIPPED || jobs.stream().anyMatch(job -> isOf(job, step.name()));
  }

  private static boolean letsStepsRun(Mapping mapping, RunResult result, List<JobRecord> jobs) {
    Pre pre = mapping.pre();
    return pre == null
        || jobs.stream()
            .filter(job -> job.phase().equals("pre") && job.hasEnded())
            .anyMatch(
                job ->
                    result.run().mode().isDry()
                        || pre.runSteps() == Pre.RunSteps.ALWAYS
                        || (job.state() == JobRecord.State.DONE)
                            == (pre.runSteps() == Pre.RunSteps.ON_SUCCESS));
  }

  /**
   * A step without a job may be about to get one, so it counts as skipped only once the run is past
   * it.
   */
  private static void visitBranches(
      ModelWalk walk, StepOrder order, RunResult result, List<JobRecord> jobs) {
    List<String> names = order.names();
    if (names.stream().filter(name -> order.before(name).isEmpty()).count() > 1) {
      walk.visit("steps.fork", Status.SUCCESS);
      walk.passOn("steps.fork");
    } else {
      walk.visit("step." + names.get(0) + ".when", Status.SUCCESS);
    }
    Set<String> passed = new HashSet<>();
    result.steps().stream()
        .filter(step -> hasRun(jobs, step))
        .forEach(step -> passed.addAll(order.before(step.name())));
    if (jobs.stream().anyMatch(job -> List.of("post", "end").contains(job.phase()))) {
      passed.addAll(names);
    }
    for (StepResult step : result.steps()) {
      String id = "step." + step.name();
      if (walk.takeUp(id + ".when")) {
        visitStep(walk, result, jobs, step);
        if (passed.contains(step.name()) || isOver(jobs, step)) {
          walk.visit(id + ".ended", Status.SUCCESS);
          walk.passOn(id + ".ended");
        }
      }
    }
  }

  /** Whether the step's last job has ended, and is one that no other follows. */
  private static boolean isOver(List<JobRecord> jobs, StepResult step) {
    return step.status().hasEnded()
        && jobs.stream()
            .filter(job -> isOf(job, step.name()))
            .reduce((earlier, later) -> later)
            .filter(
                job ->
                    job.hasEnded() && List.of(DROP, "sql", RunStepJob.PHASE).contains(job.phase()))
            .isPresent();
  }

  /** The strategy's model, with the step's last try. */
  static RunDiagram ofStep(Mapping mapping, RunResult result, List<JobRecord> jobs, String step) {
    if (!(mapping.step(step) instanceof LoadStep load)) {
      throw SluiceException.invalid(
          "Step '%s' is one job, and has no model of its own".formatted(step));
    }
    Resource model =
        Deployments.shipped().stream()
            .filter(shipped -> shipped.name().equals(ProcessIds.of(load.strategy()) + ".bpmn"))
            .findFirst()
            .orElseThrow();
    ModelWalk walk = new ModelWalk(model);
    List<JobRecord> phases = lastTry(jobs, step);
    if (!phases.isEmpty()) {
      walk.visit("started", Status.SUCCESS);
    }
    Status status = result.step(step).status();
    for (JobRecord job : phases) {
      boolean failed = job.phase().equals(DROP) && status == Status.ERROR;
      // Parts run side by side, and the one that began last need not be the last to end.
      boolean awaitsPart =
          job.phase().equals(PART)
              && phases.stream().anyMatch(other -> other.phase().equals(PART) && !other.hasEnded());
      walk.visit(
          failed ? "drop_after_failure" : job.phase(),
          awaitsPart ? live(Status.RUNNING, result) : status(job, result));
      if (job.phase().equals(DROP) && job.hasEnded()) {
        if (failed) {
          walk.visit("report", Status.SUCCESS);
        }
        walk.visit(failed ? "failed" : "ended", status);
      }
    }
    return new RunDiagram(model.text(), walk.path());
  }

  private static List<JobRecord> lastTry(List<JobRecord> jobs, String step) {
    List<JobRecord> phases = new ArrayList<>();
    for (JobRecord job : jobs) {
      if (isOf(job, step)
          && !job.phase().equals("suspend")
          && !job.phase().equals(ReviewPhases.PHASE)) {
        if (!phases.isEmpty() && phases.get(phases.size() - 1).phase().equals(DROP)) {
          phases.clear();
        }
        phases.add(job);
      }
    }
    return phases;
  }

  private static void visitHooks(
      ModelWalk walk,
      RunResult result,
      List<JobRecord> jobs,
      String hook,
      Function<JobRecord, String> task) {
    jobs.stream()
        .filter(job -> job.phase().equals(hook))
        .forEach(
            job ->
                walk.visit(
                    task.apply(job),
                    result.run().mode().isDry() ? Status.SKIPPED : status(job, result)));
  }

  private static void visitSuspensions(
      ModelWalk walk, RunResult result, List<JobRecord> jobs, StepResult step) {
    String id = "step." + step.name();
    for (JobRecord job : jobs) {
      if (isOf(job, step.name()) && job.phase().equals("suspend")) {
        walk.visit(id + ".task", Status.ERROR);
        walk.visit(id + ".suspend", status(job, result));
        if (job.hasEnded()) {
          walk.visit(id + ".task", live(step.status(), result));
        }
      }
    }
  }

  /** A post's job has its number where a step's has its name. */
  private static boolean isOf(JobRecord job, String step) {
    return job.step().equals(step) && !job.phase().equals("post");
  }

  private static Status status(JobRecord job, RunResult result) {
    return switch (job.state()) {
      case DONE -> Status.SUCCESS;
      case FAILED -> Status.ERROR;
      case WORKING, WAITING -> live(Status.RUNNING, result);
    };
  }

  /** What has not ended stands as its run does: running, suspended or aborted. */
  private static Status live(Status status, RunResult result) {
    return status.hasEnded() ? status : result.status();
  }
}
