package io.sluice.workers.runtime;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunControl;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.AttendedRuns;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.Workers;
import java.util.HashSet;
import java.util.Set;

/** Carries on runs that stand still, with those that they have called. */
final class Resumption {
  private final WorkerContext context;
  private final AttendedRuns attended;
  private final AuditTrail audit;
  private final Workers workers;
  private final Launcher launcher;
  private final Lifecycle lifecycle;
  private final EngineIdentity engine;
  private final IncidentWatch incidents;

  Resumption(
      WorkerContext context,
      Workers workers,
      Launcher launcher,
      Lifecycle lifecycle,
      EngineIdentity engine,
      Incidents incidents) {
    this.context = context;
    this.attended = context.attended();
    this.audit = new AuditTrail(context.project());
    this.workers = workers;
    this.launcher = launcher;
    this.lifecycle = lifecycle;
    this.engine = engine;
    this.incidents = new IncidentWatch(context, incidents);
  }

  /** Synchronized, so that no incident is noticed that is about to be resolved. */
  synchronized RunSummary resume(OpenRun open) {
    if (resume(open, new HashSet<>())) {
      workers.start();
    }
    return open.run();
  }

  /** See {@link IncidentWatch#suspendOnIncident}. */
  synchronized void suspendOnIncident(OpenRun open) {
    incidents.suspendOnIncident(open);
  }

  /** Returns false for a run that turns out to be over. */
  private boolean resume(OpenRun open, Set<Long> offered) {
    if (lifecycle.settleIfOver(open)) {
      return false;
    }
    RunSummary run = open.run();
    boolean underWay = context.heartbeats().isUnderWay(databaseOf(open), open);
    if (!context.engine().has(open)) {
      takeOver(open, underWay);
    }
    Mapping mapping = audit.mapping(run);
    if (launcher.callsOtherRuns(mapping) || !mapping.runSteps().isEmpty()) {
      audit.calledBy(run).forEach(called -> resume(called, offered));
    }
    RunControl control = controlOf(open);
    control.resume();
    try {
      if (open.instanceKey() == null) {
        launcher.launch(run);
      } else {
        incidents.toResolve(open).stream()
            .filter(offered::add)
            .forEach(key -> context.gateway().offerAgain(key, !context.engine().embedded()));
        lifecycle.offerJobsAgain(open, underWay, offered);
      }
    } catch (SluiceException e) {
      Long incident = open.incidentJobKey();
      if (incident != null && run.status() == Status.SUSPENDED) {
        control.suspend(incident, String.valueOf(run.message()));
      }
      throw e;
    }
    attended.attend(run);
    return true;
  }

  /** A project that was moved, or restored elsewhere, still has the instances of its runs. */
  private void takeOver(OpenRun open, boolean underWay) {
    Long instanceKey = open.instanceKey();
    if (underWay
        || !engine.former().contains(open.engineId())
        || (instanceKey != null && context.gateway().isGone(instanceKey))) {
      throw SluiceException.invalid(
          "Run %s was started on another engine, in another tenant or under another `project` name, or .sluice/ has been deleted since. Resume it as it was started, or end it with `sluice abort %s`"
              .formatted(open.id(), open.id()));
    }
    controlOf(open).moveTo(context.engine().id());
  }

  private RunControl controlOf(OpenRun open) {
    return new RunControl(databaseOf(open), open.id());
  }

  private Database databaseOf(OpenRun open) {
    return context.project().database(open.run().connection());
  }
}
