package io.sluice.workers.runtime;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.core.resume.FailedRuns;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.JobRecord;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunEnding;
import io.sluice.core.run.RunOpening;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunStepJob;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.AttendedRuns;
import io.sluice.workers.Standstill;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.Workers;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.gateway.Gateway.Verdict;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Starts and aborts runs. A kill between any two of its moves loses nothing. */
final class Lifecycle {
  private final WorkerContext context;
  private final Project project;
  private final Gateway gateway;
  private final AttendedRuns attended;
  private final Workers workers;
  private final Launcher launcher;

  Lifecycle(WorkerContext context, Workers workers, Launcher launcher) {
    this.context = context;
    this.project = context.project();
    this.gateway = context.gateway();
    this.attended = context.attended();
    this.workers = workers;
    this.launcher = launcher;
  }

  RunSummary start(Mapping mapping, RunOptions options, String startedBy) {
    LocalDate today = mapping.triggers().dayAt(project.clock().instant());
    return start(
        Mappings.validateRun(project, mapping, options, today), startedBy, (session, runId) -> {});
  }

  /**
   * @param recorded is given the run's id, in the transaction that records it
   */
  RunSummary start(RunOpening opening, String startedBy, BiConsumer<Session, String> recorded) {
    Mapping mapping = opening.mapping();
    Database database = project.prepared(project.databaseOf(mapping).name());
    context.recordSuspensions(database.name());
    database.read(OpenRun::all).forEach(other -> requireOutOfTheWay(database, other, mapping));
    long processKey = launcher.prepare(mapping, opening.request().mode());
    RunSummary run =
        database.transaction(
            session -> {
              String runId = opening.record(session, context.engine().id(), startedBy);
              recorded.accept(session, runId);
              return new RunRecords(session, runId).summary().orElseThrow();
            });
    attend(run);
    try {
      launcher.launch(run, mapping, processKey);
    } catch (SluiceException e) {
      // Whoever gets this exception takes the run as not started, so it must not start later.
      RunEnding ending = new RunEnding(database, run.id());
      ending.abort(e.getMessage());
      ending.tidy();
      throw e;
    }
    return run;
  }

  RunResult abort(String mappingOrRunId) {
    OpenRun open = unfinished(mappingOrRunId, "abort");
    RunEnding ending = new RunEnding(project.database(open.run().connection()), open.id());
    // First, because a database with one writer records nothing while a statement runs.
    workers.active().cancel(open.id());
    boolean abortedHere = ending.abort("Aborted on request");
    Long instanceKey = open.instanceKey();
    try {
      if (instanceKey != null
          && context.engine().has(open)
          && (abortedHere || open.run().status() == Status.ABORTED)
          && cancel(instanceKey) == Verdict.WRONG_STATE) {
        // Another model called it. Its next job leaves it by an error that the caller can catch.
        offerJobsAgain(open, /* underWay= */ false, new HashSet<>());
      }
    } catch (SluiceException e) {
      tidy(ending, abortedHere);
      throw new SluiceException(
          e.kind(),
          "Run %s is aborted and writes nothing more, but its instance %d is left: cancel it in Operate. %s"
              .formatted(open.id(), instanceKey, e.getMessage()),
          e);
    }
    return tidy(ending, abortedHere);
  }

  /**
   * Tidies up a run that has ended or whose instance was cancelled, and returns whether it is one.
   */
  boolean settleIfOver(OpenRun open) {
    RunEnding ending = new RunEnding(project.database(open.run().connection()), open.id());
    if (open.run().status().hasEnded()) {
      ending.tidy();
      return true;
    }
    Long instanceKey = open.instanceKey();
    if (instanceKey == null || !context.engine().has(open) || !isGone(instanceKey)) {
      return false;
    }
    workers.active().cancel(open.id());
    boolean abortedHere = ending.abortIfStillOn(instanceKey, "Its process instance was cancelled");
    return tidy(ending, abortedHere).status().hasEnded();
  }

  /** In another cluster the key would be that of a stranger's instance. */
  Verdict cancel(long instanceKey) {
    context.claim().require();
    return gateway.cancel(instanceKey);
  }

  /** Another cluster, or one that hides the tenant from this client, finds no instance either. */
  private boolean isGone(long instanceKey) {
    context.claim().require();
    if (!gateway.isGone(instanceKey)) {
      return false;
    }
    context.claim().confirm();
    return true;
  }

  private RunResult tidy(RunEnding ending, boolean endedHere) {
    RunResult result = ending.tidy();
    if (endedHere) {
      context.listener().runEnded(result);
      abortCalledBy(result);
    }
    return result;
  }

  /** Ends what the {@code run} steps of a run have left, once that is aborted or given up. */
  void abortCalledBy(RunResult caller) {
    AuditTrail audit = new AuditTrail(project);
    if (!audit.mapping(caller.run()).runSteps().isEmpty()) {
      audit.calledBy(caller.run()).stream()
          .filter(called -> !called.run().status().hasEnded())
          .forEach(called -> abort(called.id()));
      caller.steps().stream()
          .flatMap(step -> RunStepJob.calledRun(caller, step.name()).stream())
          .forEach(called -> new FailedRuns(project).giveUp(called).ifPresent(this::abortCalledBy));
    }
  }

  OpenRun unfinished(String mappingOrRunId, String verb) {
    OpenRun found = new AuditTrail(project).unfinished(mappingOrRunId, verb);
    String connection = found.run().connection();
    context.recordSuspensions(connection);
    return project
        .database(connection)
        .read(session -> OpenRun.find(session, found.id()))
        .orElse(found);
  }

  private void requireOutOfTheWay(Database database, OpenRun other, Mapping mapping) {
    boolean sameMapping = other.run().mapping().equals(mapping.name());
    if (other.run().status() == Status.RUNNING && attended.attends(other)) {
      return;
    }
    Optional<String> target =
        sameMapping ? Optional.empty() : new RunControl(database, other.id()).leasedTarget(mapping);
    if ((!sameMapping && target.isEmpty())
        || settleIfOver(other)
        || context.heartbeats().isUnderWay(database, other)) {
      return;
    }
    throw new UnfinishedRunException(
        "%s%s, so nothing was started. %s"
            .formatted(
                Standstill.cause(other),
                target.map(" while it was loading %s"::formatted).orElse(""),
                Standstill.remedy(other)),
        other.run());
  }

  /**
   * A run that is under way keeps the jobs at work; it may still have an incident, if a resume died
   * half-way.
   *
   * @param offered the keys that need no second offer; it gets those of this run
   */
  void offerJobsAgain(OpenRun open, boolean underWay, Set<Long> offered) {
    List<JobRecord> jobs = new AuditTrail(project).jobs(open.run());
    Set<Long> keys = new LinkedHashSet<>();
    Optional.ofNullable(open.incidentJobKey()).ifPresent(keys::add);
    if (underWay) {
      jobs.stream()
          .filter(job -> job.state() == JobRecord.State.WORKING)
          .forEach(job -> keys.remove(job.key()));
    } else if (!jobs.isEmpty()) {
      jobs.stream().filter(job -> !job.hasEnded()).forEach(job -> keys.add(job.key()));
      // It may have been recorded, but not answered.
      keys.add(jobs.get(jobs.size() - 1).key());
      if (new AuditTrail(project).mapping(open.run()).order().isSideBySide()) {
        // So may the last of each branch.
        keys.addAll(
            jobs.stream()
                .collect(
                    Collectors.toMap(JobRecord::step, JobRecord::key, (earlier, later) -> later))
                .values());
      }
    }
    keys.removeAll(offered);
    offered.addAll(keys);
    boolean suspended = open.run().status() == Status.SUSPENDED;
    for (Long key : keys) {
      boolean search =
          !context.engine().embedded()
              && key.equals(open.incidentJobKey())
              && (suspended || underWay);
      // A job has no incident if its worker died before raising it, or Operate has resolved it.
      if (!gateway.offerAgain(key, search) && search && suspended && !isSearchable(open)) {
        throw new SluiceException(
            SluiceException.Kind.NEEDS_ATTENTION,
            "Camunda's search does not show run %s, so its incident cannot be found. Check that the client has the permission READ_PROCESS_INSTANCE and try again, or use Retry in Operate"
                .formatted(open.id()),
            null);
      }
    }
  }

  private boolean isSearchable(OpenRun open) {
    Long instanceKey = open.instanceKey();
    return instanceKey != null && gateway.incidentsWithin(instanceKey).isPresent();
  }

  private void attend(RunSummary run) {
    attended.attend(run);
    workers.start();
  }
}
