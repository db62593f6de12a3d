package io.sluice.workers.runtime;

import io.sluice.core.SluiceException;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.OpenRun;
import io.sluice.workers.AttendedRuns;
import io.sluice.workers.Heartbeats;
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

  private final WorkerContext context;
  private final AttendedRuns attended;
  private final AuditTrail audit;
  private final Lifecycle lifecycle;
  private final Resumption resumption;
  private final Launcher launcher;
  private final BackgroundTasks tasks;
  private final Set<String> withSchema = ConcurrentHashMap.newKeySet();
  private final Set<String> targets = new HashSet<>();
  private Instant targetsRead = Instant.MIN;

  Sweeper(
      WorkerContext context,
      Lifecycle lifecycle,
      Resumption resumption,
      Launcher launcher,
      BackgroundTasks tasks) {
    this.context = context;
    this.attended = context.attended();
    this.audit = new AuditTrail(context.project());
    this.lifecycle = lifecycle;
    this.resumption = resumption;
    this.launcher = launcher;
    this.tasks = tasks;
  }

  void start() {
    tasks.repeat(
        "Sweeper",
        Heartbeats.BEAT,
        () -> {
          for (String connection : connections()) {
            tasks.fork("Heartbeats on '%s'".formatted(connection), () -> beat(connection));
            tasks.fork("Sweeping '%s'".formatted(connection), () -> sweep(connection));
            tasks.fork(
                "Incidents on '%s'".formatted(connection),
                () -> forEachRun(connection, this::lookForIncidents));
          }
        });
  }

  private Set<String> connections() {
    if (!attended.everyRun()) {
      return attended.connections();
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
      OpenRun.beat(context.project().database(connection), running);
    }
  }

  private void sweep(String connection) {
    context.recordSuspensions(connection);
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
    context.claim().require();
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
    return context.project().database(connection).read(OpenRun::all).stream()
        .filter(attended::attends)
        .toList();
  }
}
