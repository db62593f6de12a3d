package io.sluice.workers;

import io.sluice.bpmn.ErrorCodes;
import io.sluice.bpmn.Headers;
import io.sluice.bpmn.Variables;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.input.file.DocumentStore;
import io.sluice.core.ledger.Job;
import io.sluice.core.ledger.PhaseRunner;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepFailedException;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.LoadPhases;
import io.sluice.core.load.Phase;
import io.sluice.core.load.PhaseResult;
import io.sluice.core.project.Project;
import io.sluice.core.run.CalledRuns;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunStepJob;
import io.sluice.core.run.SqlJob;
import io.sluice.core.run.SqlTask;
import io.sluice.core.run.Undecided;
import io.sluice.core.tablecheck.TableCheckJob;
import io.sluice.core.target.upsert.SecondDeletes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The jobs that work on a step, {@code pre} or {@code post}. */
final class StepJobs {
  private final Project project;
  private final LoadPhases phases;
  private final CalledRuns calledRuns;

  StepJobs(Project project, DocumentStore documents, CalledRuns calledRuns) {
    this.calledRuns = calledRuns;
    this.project = project;
    this.phases = new LoadPhases(project, documents);
  }

  Answer sql(Delivery job) {
    SqlTask task = task(job);
    Optional<RunStepJob> call =
        task.isStep()
            ? RunStepJob.of(project, database(job), runId(job), task.name())
            : Optional.empty();
    if (call.isPresent()) {
      return run(call.get(), job);
    }
    SqlJob.Outcome outcome;
    try {
      Optional<TableCheckJob> check =
          task.isStep()
              ? TableCheckJob.of(database(job), runId(job), task.name())
              : Optional.empty();
      if (check.isPresent()) {
        return Answer.complete(
            standing(
                job,
                JobVariables.of(
                    runId(job),
                    check.get().perform(job.key(), isUndecided(job), job.cancellation()))));
      }
      outcome =
          new SqlJob(database(job), runId(job), task, columns(job))
              .perform(
                  job.key(),
                  job.count(Delivery.SUSPENDED_AT),
                  isUndecided(job),
                  job.cancellation());
    } catch (StepFailedException e) {
      return failed(
          job, "The SQL of %s failed".formatted(task), JobVariables.of(runId(job), Status.ERROR));
    } catch (SqlJob.MayHaveRunException e) {
      return Answer.incident(e.getMessage()).with(Delivery.SUSPENDED_AT, e.attempt());
    }
    JobVariables.StepEnded ended =
        standing(job, JobVariables.of(runId(job), outcome.ran() ? Status.SUCCESS : Status.SKIPPED));
    return Answer.complete(
        task.isPre()
            ? new JobVariables.PreEnded(ended.result(), ended.status(), outcome.row())
            : ended);
  }

  private Answer run(RunStepJob call, Delivery job) {
    try {
      call.perform(job.key(), isUndecided(job), calledRuns, job.cancellation());
      return Answer.complete(standing(job, JobVariables.of(runId(job), recorded(job))));
    } catch (StepFailedException e) {
      StepResult step = recorded(job);
      return failed(job, causeOf(job, step), JobVariables.of(runId(job), step));
    }
  }

  Answer phase(Phase phase, Delivery job) {
    LoadPhases.Call call =
        new LoadPhases.Call(
            database(job).name(),
            runId(job),
            job.required(Variables.STEP),
            job.instanceKey(),
            job.key(),
            job.count(Variables.PART));
    PhaseResult result;
    try {
      result =
          isUndecided(job)
              ? phases.refuse(call, Undecided.MESSAGE, job.cancellation())
              : phases.perform(phase, call, job.cancellation());
    } catch (StepFailedException e) {
      if (phase == Phase.DROP) {
        throw e;
      }
      StepResult step = recorded(job);
      return failed(job, causeOf(job, step), JobVariables.of(runId(job), step));
    }
    if (phase == Phase.DROP) {
      return Answer.complete(standing(job, JobVariables.of(runId(job), result.step())));
    }
    if (phase == Phase.PART) {
      // However it went, the job that gathers the parts tells the model.
      return Answer.complete(Map.of());
    }
    if (result.outcome() == PhaseResult.Outcome.STAGING_LOST) {
      return Answer.error(
          ErrorCodes.STAGING_LOST,
          "A crash emptied the staging, or ended the snapshot of its parts",
          Map.of());
    }
    return Answer.complete(
        new JobVariables.PhaseDone(
            result.outcome().label(),
            result.policy(),
            result.autoTrace(),
            result.badRows(),
            result.withinLimits(),
            JobVariables.of(runId(job), result.step()),
            IntStream.rangeClosed(1, result.parts()).boxed().toList()));
  }

  Answer status(Delivery job) {
    new SecondDeletes(database(job), runId(job)).perform();
    return Answer.complete(Map.of(Variables.STATUS, read(job, RunRecords::statusSoFar).label()));
  }

  /** Raises the incident of {@code on_failure: suspend}, and completes after Retry or resume. */
  Answer suspend(Delivery job) {
    String step = job.required(Variables.STEP);
    try {
      new PhaseRunner(database(job))
          .run(
              new Job(runId(job), step, RunControl.SUSPEND_PHASE, job.key()),
              Boolean.class,
              job.cancellation(),
              attempt -> {
                if (job.count(Delivery.SUSPENDED_AT) == 0) {
                  throw new SluiceException(
                      SluiceException.Kind.NEEDS_ATTENTION, "Not retried yet", null);
                }
                return attempt.finish(session -> true);
              },
              (session, message) -> {});
      return Answer.complete(Map.of());
    } catch (SluiceException e) {
      if (e.kind() != SluiceException.Kind.NEEDS_ATTENTION) {
        throw e;
      }
      StepResult failed = recorded(job);
      return Failures.incident(
              job,
              causeOf(job, failed),
              "Step '%s' failed: %s".formatted(step, failed.message()),
              "Mend the cause, then resume the run to try the step again, or abort it")
          .with(Delivery.SUSPENDED_AT, 1);
    }
  }

  private Answer failed(Delivery job, String cause, JobVariables.Result result) {
    return Answer.error(
        ErrorCodes.STEP_FAILED,
        cause + ". " + Disclosure.pointerTo(runId(job)),
        standing(job, result));
  }

  private JobVariables.StepEnded standing(Delivery job, JobVariables.Result result) {
    return new JobVariables.StepEnded(result, read(job, RunRecords::statusSoFar).label());
  }

  private String causeOf(Delivery job, StepResult step) {
    return Disclosure.causeOf(step, read(job, RunRecords::jobs));
  }

  private static String runId(Delivery job) {
    return job.required(Variables.RUN_ID);
  }

  private static boolean isUndecided(Delivery job) {
    return job.variables().get(Variables.UNDECIDED) instanceof Boolean undecided && undecided;
  }

  private StepResult recorded(Delivery job) {
    return read(job, RunRecords::result).step(job.required(Variables.STEP));
  }

  private <T> T read(Delivery job, Function<RunRecords, T> reading) {
    return database(job).read(session -> reading.apply(new RunRecords(session, runId(job))));
  }

  private Database database(Delivery job) {
    return project.prepared(job.required(Variables.CONNECTION));
  }

  private static List<String> columns(Delivery job) {
    return List.of(Json.read(job.headers().getOrDefault(Headers.COLUMNS, "[]"), String[].class));
  }

  private static SqlTask task(Delivery job) {
    String hook = job.headers().get(Headers.HOOK);
    String number = job.headers().getOrDefault(Headers.NUMBER, "1");
    if (hook == null) {
      return SqlTask.step(job.required(Variables.STEP));
    }
    if (hook.equals(Headers.PRE)) {
      return SqlTask.pre();
    }
    if (hook.equals(Headers.POST) && number.matches("\\d{1,9}")) {
      return SqlTask.post(Integer.parseInt(number));
    }
    throw SluiceException.invalid(
        "The task's header 'hook' must be pre or post, and 'number' a number. Correct the model");
  }
}
