package io.sluice.workers.runtime;

import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.OpenRun;
import io.sluice.workers.RunOwnership;
import io.sluice.workers.WorkerContext;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Looks after the runs that this process attends: it renews their heartbeats, aborts those whose
 * instance was cancelled, suspends those that an incident holds, and finishes what a dead process
 * left half begun or half ended.
 */
final class Sweeper {
  /** Long enough for a live process to have taken its next step. */
  private static final Duration ABANDONED = Duration.ofSeconds(5);

  private static final Duration CONNECTIONS_KEPT = Duration.ofSeconds(10);

  private final WorkerContext workplace;
  private final RunOwnership attendance;
  private final AuditTrail audit;
  private final Lifecycle lifecycle;
  private final Resumption resumption;
  private final Launcher launcher;
  private final BackgroundTasks chores;
  private final Set<String> withSchema = ConcurrentHashMap.newKeySet();
  private final Set<String> targets = new HashSet<>();
  private Instant targetsRead = Instant.MIN;

  Sweeper(
      WorkerContext workplace,
      Lifecycle lifecycle,
      Resumption resumption,
      Launcher launcher,
      BackgroundTasks chores) {
    this.workplace = workplace;
    this.attendance = workplace.attendance();
    this.audit = new AuditTrail(workplace.project());
    this.lifecycle = lifecycle;
    this.resumption = resumption;
    this.launcher = launcher;
    this.chores = chores;
  }

  void start() {
    chores.repeat(
        "Sweeper",
        RunOwnership.BEAT,
        () -> {
          for (String connection : connections()) {
            chores.fork("Heartbeats on '%s'".formatted(connection), () -> beat(connection));
            chores.fork("Sweeping '%s'".formatted(connection), () -> sweep(connection));
            chores.fork(
                "Incidents on '%s'".formatted(connection),
                () -> forEachRun(connection, this::lookForIncidents));
          }
        });
  }

  private Set<String> connections() {
    if (!attendance.everyRun()) {
      return attendance.connections();
    }
    if (targetsRead.plus(CONNECTIONS_KEPT).isBefore(Instant.now())) {
      targets.clear();
      targets.addAll(withSchema);
      targets.addAll(audit.connections(null));
      targetsRead = Instant.now();
    }
    return targets;
  }

  private void beat(String connection) {
    List<String> running =
        attended(connection).stream()
            .filter(run -> run.run().status() == Status.RUNNING)
            .map(OpenRun::id)
            .toList();
    if (!running.isEmpty()) {
      OpenRun.beat(workplace.project().database(connection), running);
    }
  }

  private void sweep(String connection) {
    workplace.recordSuspensions(connection);
    forEachRun(connection, this::settle);
  }

  private void settle(OpenRun open) {
    Instant longAgo = Instant.now().minus(ABANDONED);
    Instant ended = open.run().endedAt();
    boolean inOtherHands = ended != null && ended.isAfter(longAgo);
    if (!inOtherHands
        && !lifecycle.settleIfOver(open)
        && open.instanceKey() == null
        && open.run().startedAt().isBefore(longAgo)) {
      launcher.launch(open.run());
    }
  }

  private void lookForIncidents(OpenRun open) {
    workplace.ownership().require();
    resumption.suspendOnIncident(open);
  }

  /** A fault with one run holds up no other. */
  private void forEachRun(String connection, Consumer<OpenRun> action) {
    SluiceException first = null;
    for (OpenRun open : attended(connection)) {
      try {
        action.accept(open);
      } catch (SluiceException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  private List<OpenRun> attended(String connection) {
    if (!withSchema.contains(connection) && audit.withWorkSchema(connection).isEmpty()) {
      return List.of();
    }
    withSchema.add(connection);
    return workplace.project().database(connection).read(OpenRun::all).stream()
        .filter(attendance::attends)
        .toList();
  }
}
