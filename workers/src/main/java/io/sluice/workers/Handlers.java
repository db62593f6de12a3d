package io.sluice.workers;

import io.sluice.bpmn.JobTypes;
import io.sluice.bpmn.Variables;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.load.Phase;
import io.sluice.core.run.CalledRuns;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunRecords;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns each delivery of a job into its answer. It keeps nothing that another worker would need.
 */
final class Handlers {
  private static final Duration LEFT_FOR_OTHERS = Duration.ofMillis(500);

  /** Lets an abort be recorded before the job that it cancelled comes back. */
  private static final Duration AFTER_CANCELLATION = Duration.ofMillis(500);

  private static final List<String> VARIABLES =
      List.of(
          Variables.MAPPING,
          Variables.RUN_ID,
          Variables.CONNECTION,
          Variables.STEP,
          Delivery.SUSPENDED_AT,
          Delivery.STOPPED,
          Delivery.WAITS);

  private final WorkerContext context;
  private final Failures failures;
  private final ForeignJobs foreignJobs;
  private final Map<String, Function<Delivery, Answer>> byType = new LinkedHashMap<>();

  Handlers(WorkerContext context, CalledRuns calledRuns) {
    this.context = context;
    this.failures = new Failures(context);
    this.foreignJobs = new ForeignJobs(context.project());
    RunJobs runs = new RunJobs(context);
    StepJobs steps =
        new StepJobs(context.project(), new CamundaDocuments(context.gateway()), calledRuns);
    byType.put(JobTypes.BEGIN, runs::begin);
    byType.put(JobTypes.BEGIN_STEP, runs::beginStep);
    byType.put(JobTypes.END, runs::end);
    byType.put(JobTypes.THROW, runs::raise);
    byType.put(JobTypes.SQL, steps::sql);
    byType.put(JobTypes.STATUS, steps::status);
    byType.put(JobTypes.SUSPEND, steps::suspend);
    byType.put(JobTypes.REVIEW, new ReviewJobs(context.project())::answer);
    Map.of(
            JobTypes.STAGE,
            Phase.STAGE,
            JobTypes.PART,
            Phase.PART,
            JobTypes.GATHER,
            Phase.GATHER,
            JobTypes.RECYCLE,
            Phase.RECYCLE,
            JobTypes.CHECK,
            Phase.CHECK,
            JobTypes.ISOLATE,
            Phase.ISOLATE,
            JobTypes.APPLY,
            Phase.APPLY,
            JobTypes.TRACE,
            Phase.TRACE,
            JobTypes.DROP,
            Phase.DROP)
        .forEach((type, phase) -> byType.put(type, job -> steps.phase(phase, job)));
  }

  Set<String> types() {
    return byType.keySet();
  }

  /** Only these are fetched: a drawn model's other variables may be large, or secret. */
  static List<String> variablesOf(String type) {
    List<String> more =
        switch (type) {
          case JobTypes.BEGIN, JobTypes.BEGIN_STEP ->
              List.of(
                  Variables.PARAMS,
                  Variables.MODE,
                  Variables.FROM,
                  Variables.CALLER_RUN_ID,
                  Variables.DOCUMENTS);
          case JobTypes.REVIEW -> List.of(Variables.DECISION, Variables.DECIDED_BY);
          case JobTypes.THROW -> List.of(Variables.STATUS, Variables.STEPS, Variables.RESULT);
          case JobTypes.PART -> List.of(Variables.PART);
          case JobTypes.STAGE, JobTypes.SQL -> List.of(Variables.UNDECIDED);
          default -> List.of();
        };
    return Stream.concat(VARIABLES.stream(), more.stream()).toList();
  }

  /** Never throws. An answer that raises an incident has suspended the run. */
  Answer answer(Delivery job) {
    Answer answer;
    boolean passing = false;
    try {
      answer = attempt(job);
    } catch (Cancellation.CancelledException e) {
      answer = Answer.handBack("The worker was interrupted", AFTER_CANCELLATION);
    } catch (SluiceException e) {
      answer = failures.failed(job, e);
      passing = e.kind() == SluiceException.Kind.TRANSIENT;
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      answer = failures.crashed(job, e);
    }
    if (answer.kind() == Answer.Kind.INCIDENT && !suspend(job, answer.reason()) && passing) {
      // Nobody can resume a run that has ended, so the incident would stay for good.
      return Answer.handBack("The run has ended", context.settings().retryBackoff());
    }
    return answer;
  }

  /** Returns false if the job's run has ended. */
  private boolean suspend(Delivery job, String reason) {
    String runId = job.runId();
    return runId == null
        || !(job.variables().get(Variables.CONNECTION) instanceof String connection)
        || context
            .suspensions()
            .record(new Suspensions.Suspension(connection, runId, job.key(), reason));
  }

  private Answer attempt(Delivery job) {
    String runId = job.runId();
    if (!context.attended().takesJobsOf(runId) && !hasEnded(job)) {
      return Answer.passOn("Left for a worker that serves every run", LEFT_FOR_OTHERS);
    }
    if (!context.engine().embedded() && foreignJobs.isForeign(job)) {
      return Answer.passOn("Left for the project whose run it is", LEFT_FOR_OTHERS);
    }
    if (runId != null) {
      context.suspensions().wentOn(runId);
      if (job.count(Delivery.STOPPED) > 0) {
        new RunControl(context.project().database(job.required(Variables.CONNECTION)), runId)
            .withdrawStop();
      }
    }
    try {
      return Objects.requireNonNull(byType.get(job.type())).apply(job);
    } catch (JobDeclinedException e) {
      return failures.declined(job, e);
    }
  }

  /** The last jobs of a run that has ended do no work, so any worker may clear them away. */
  private boolean hasEnded(Delivery job) {
    String runId = job.runId();
    return runId != null
        && job.variables().get(Variables.CONNECTION) instanceof String connection
        && context.attended().connections().contains(connection)
        && !job.type().equals(JobTypes.BEGIN_STEP)
        && isRecordedAsEnded(connection, runId);
  }

  private boolean isRecordedAsEnded(String connection, String runId) {
    try {
      return context
          .project()
          .database(connection)
          .read(session -> new RunRecords(session, runId).summary())
          .filter(run -> run.status().hasEnded())
          .isPresent();
    } catch (DatabaseException e) {
      return false;
    }
  }
}
