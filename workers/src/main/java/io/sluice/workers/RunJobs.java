package io.sluice.workers;

import io.sluice.bpmn.Deployments;
import io.sluice.bpmn.Headers;
import io.sluice.bpmn.JobTypes;
import io.sluice.bpmn.Variables;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.RunRequest.Mode;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Step;
import io.sluice.core.mapping.StepOrder;
import io.sluice.core.project.Project;
import io.sluice.core.resume.Appends;
import io.sluice.core.resume.FailedRuns;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.Firings;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunEnding;
import io.sluice.core.run.RunOpening;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunParameters;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunState;
import io.sluice.core.run.RunSummary;
import io.sluice.core.target.upsert.SecondDeletes;
import io.sluice.core.undo.Undo;
import io.sluice.workers.gateway.Gateway.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that begin and end runs. */
final class RunJobs {
  private final WorkerContext context;
  private final Project project;

  RunJobs(WorkerContext context) {
    this.context = context;
    this.project = context.project();
  }

  Answer begin(Delivery job) {
    String named = job.optional(Variables.RUN_ID).orElse(null);
    if (named == null) {
      Mapping mapping = project.folder().mapping(job.required(Variables.MAPPING));
      RunOptions options =
          RunOptions.DEFAULT
              .withMode(mode(job))
              .withParams(job.params())
              .withFrom(job.optional(Variables.FROM).orElse(null));
      return begun(open(job, mapping, options));
    }
    Database database = databaseOfNamedRun(job);
    RunSummary run =
        database
            .read(session -> new RunRecords(session, named).summary())
            .filter(found -> found.mapping().equals(job.required(Variables.MAPPING)))
            .orElseThrow(
                () ->
                    SluiceException.invalid(
                        "The variable 'runId' names no run of '%s'. Leave it out to start a new run"
                            .formatted(job.required(Variables.MAPPING))));
    if (run.status().hasEnded()) {
      throw new JobDeclinedException(
          JobDeclinedException.Cause.RUN_ENDED, "Run %s has ended".formatted(named));
    }
    if (!database.transaction(session -> new RunPlace(session, named).adopt(job.instanceKey()))) {
      // Its starter died, and whoever carried the run on could not know of this instance.
      context.gateway().cancel(job.instanceKey());
      return Answer.NONE;
    }
    if (run.status() == Status.SUSPENDED) {
      new RunControl(database, named).resume();
    }
    return begun(run);
  }

  Answer beginStep(Delivery job) {
    String name = job.required(Variables.MAPPING);
    String step = job.required(Variables.STEP);
    Optional<RunSummary> joined =
        job.optional(Variables.RUN_ID)
            .flatMap(
                id ->
                    databaseOfNamedRun(job).read(session -> new RunRecords(session, id).summary()))
            .filter(run -> run.mapping().equals(name))
            .filter(run -> run.status() == Status.ABORTED || !run.status().hasEnded());
    RunSummary run =
        joined.orElseGet(
            () -> {
              Mapping mapping = project.folder().mapping(name);
              mapping.step(step);
              return open(job, mapping, RunOptions.DEFAULT.withParams(job.params()));
            });
    Step found = new AuditTrail(project).mapping(run).step(step);
    return Answer.complete(
        new JobVariables.StepBegun(
            run.id(),
            run.connection(),
            joined.isEmpty(),
            found instanceof LoadStep load ? load.strategy().keyword() : "sql",
            found instanceof LoadStep load && load.errors().review() != null));
  }

  Answer end(Delivery job) {
    RunEnding ending =
        new RunEnding(
            project.prepared(job.required(Variables.CONNECTION)), job.required(Variables.RUN_ID));
    new SecondDeletes(ending.database(), ending.runId()).perform();
    new FailedRuns(project).prepareEnd(ending.database(), ending.runId());
    boolean endedHere = ending.finish(job.key(), job.cancellation());
    RunResult result = ending.tidy();
    if (endedHere) {
      context.listener().runEnded(result);
    }
    Undo.purge(ending.database());
    return Answer.complete(
        new JobVariables.Ended(
            result.run().id(), result.status().label(), JobVariables.byName(result)));
  }

  Answer raise(Delivery job) {
    String code = job.headers().get(Headers.ERROR_CODE);
    if (code == null) {
      throw SluiceException.invalid(
          "The task needs the header '%s'. Correct the model".formatted(Headers.ERROR_CODE));
    }
    Map<String, @Nullable Object> variables = new LinkedHashMap<>(job.variables());
    variables
        .keySet()
        .retainAll(Set.of(Variables.RUN_ID, Variables.STATUS, Variables.STEPS, Variables.RESULT));
    variables.values().removeIf(Objects::isNull);
    return Answer.error(
        code, "Run %s had an error. `sluice runs` shows it".formatted(job.runId()), variables);
  }

  /** Opens the job's run, or finds the one that another delivery of it opened. */
  private RunSummary open(Delivery job, Mapping mapping, RunOptions asked) {
    Database database = project.prepared(project.databaseOf(mapping).name());
    Optional<RunSummary> caller = callerOf(job, database);
    RunOptions options =
        caller.filter(run -> run.mode().isDry()).isPresent()
            ? asked.withMode(asked.mode().dry())
            : asked;
    String engineId = context.engine().id();
    String cause = "job " + engineId + " " + job.key();
    RunSummary run =
        database.transaction(
            session -> {
              Firings firings = Firings.lock(session, mapping.name());
              Optional<RunSummary> earlier =
                  firings.runOf(cause).flatMap(id -> new RunRecords(session, id).summary());
              if (earlier.isPresent() && !isKeyUsedAgain(job, earlier.get())) {
                return earlier.get();
              }
              requireCurrentModel(job, mapping);
              RunOpening opening = RunOpening.of(database, mapping, options);
              boolean singleStep = job.type().equals(JobTypes.BEGIN_STEP);
              if (!singleStep) {
                new Appends(project, mapping).refuseRepeat(opening.request());
              }
              String runId =
                  opening.record(
                      session,
                      engineId,
                      caller
                          .map(outer -> "run " + outer.id())
                          .orElse("process instance " + job.instanceKey()));
              new RunState(session, runId)
                  .openedBy(singleStep ? RunState.Opener.SINGLE_STEP : RunState.Opener.INSTANCE);
              firings.record(cause, runId);
              RunPlace place = new RunPlace(session, runId);
              place.adopt(job.instanceKey());
              caller.ifPresent(outer -> place.calledBy(outer.id()));
              return new RunRecords(session, runId).summary().orElseThrow();
            });
    context.attended().attend(run);
    return run;
  }

  /** The run under way whose drawn model asks for this one. A step has it as its {@code runId}. */
  private Optional<RunSummary> callerOf(Delivery job, Database target) {
    String variable =
        job.type().equals(JobTypes.BEGIN_STEP) ? Variables.RUN_ID : Variables.CALLER_RUN_ID;
    return job.variables().get(variable) instanceof String id
        ? new AuditTrail(project).find(id, target).filter(run -> !run.status().hasEnded())
        : Optional.empty();
  }

  /**
   * The steps' order and conditions are in the model, so it must be that of the text the run keeps.
   */
  private void requireCurrentModel(Delivery job, Mapping mapping) {
    String fingerprint = job.headers().get(Headers.MODEL);
    if (fingerprint != null && !Deployments.isCurrent(project.folder(), mapping, fingerprint)) {
      throw SluiceException.invalid(
          "The steps or conditions of '%s' have changed since this model was deployed. Run `sluice deploy` and start a new instance, or put the old mapping back"
              .formatted(mapping.name()));
    }
  }

  /** A cluster that was set up anew repeats its keys: a run cannot finish before its first job. */
  private boolean isKeyUsedAgain(Delivery job, RunSummary earlier) {
    return earlier.status().hasEnded()
        && earlier.status() != Status.ABORTED
        && context.gateway().setTimeout(job.key(), context.settings().jobTimeout())
            != Verdict.NOT_FOUND;
  }

  private Answer begun(RunSummary run) {
    return project
        .database(run.connection())
        .read(
            session -> {
              RunRequest request = RunDefinition.read(session, run.id()).request();
              RunRecords records = new RunRecords(session, run.id());
              // To a model, a dry replay is a dry run of the replay process.
              Mode mode = request.mode().isDry() ? Mode.DRY_RUN : request.mode();
              StepOrder order = records.mapping().order();
              RunState state = new RunState(session, run.id());
              List<String> forced =
                  Stream.concat(Stream.ofNullable(request.from()), state.forced().stream())
                      .toList();
              return Answer.complete(
                  new JobVariables.Begun(
                      run.id(),
                      run.connection(),
                      mode.label(),
                      RunParameters.asJson(session, request.parameters()),
                      state.from().orElse(request.from()),
                      JobVariables.byName(records.result()),
                      records.statusSoFar().label(),
                      order.isSideBySide() ? order.leftOutBy(request.from()) : null,
                      order.isSideBySide() ? forced : null));
            });
  }

  /** Its starter names the connection, so that the run needs nothing of the mapping's file. */
  private Database databaseOfNamedRun(Delivery job) {
    return project.prepared(
        job.optional(Variables.CONNECTION)
            .orElseGet(
                () ->
                    project
                        .databaseOf(project.folder().mapping(job.required(Variables.MAPPING)))
                        .name()));
  }

  private static Mode mode(Delivery job) {
    if (Boolean.parseBoolean(job.headers().get(Headers.REPLAY))) {
      return Mode.REPLAY;
    }
    String mode = job.optional(Variables.MODE).orElse(Mode.RUN.label());
    return Stream.of(Mode.RUN, Mode.DRY_RUN)
        .filter(known -> known.label().equals(mode))
        .findFirst()
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "The mode is '%s', but must be run or dry_run. To replay, start the process whose id ends in .replay"
                        .formatted(mode)));
  }
}
