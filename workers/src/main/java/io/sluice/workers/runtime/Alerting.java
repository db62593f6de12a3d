package io.sluice.workers.runtime;

import io.sluice.core.SluiceException;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.alerts.Dispatcher;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends alerts while this process works, and what is left of them before it ends. */
final class Alerting implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Alerting.class);
  private static final Duration SENDING = Duration.ofSeconds(1);
  private static final Duration WATCHING = Duration.ofMinutes(1);

  private final WorkerContext context;
  private final Dispatcher dispatcher;
  private final Set<String> connections = ConcurrentHashMap.newKeySet();

  Alerting(WorkerContext context) {
    this.context = context;
    this.dispatcher = new Dispatcher(context.project());
  }

  /** Notes the connection of a run that may end before the next look. */
  RunSummary follow(RunSummary run) {
    connections.add(run.connection());
    return run;
  }

  void start(BackgroundTasks tasks, boolean serves) {
    if (dispatcher.isIdle()) {
      return;
    }
    tasks.repeat(
        "Alerts",
        SENDING,
        () ->
            connections.forEach(
                connection ->
                    tasks.fork(
                        "Alerts of '%s'".formatted(connection),
                        () -> dispatcher.deliver(connection, false))));
    if (serves) {
      Runnable watch =
          () -> {
            connections.addAll(new AuditTrail(context.project()).connections(null));
            connections.forEach(
                connection ->
                    tasks.fork(
                        "Watching '%s'".formatted(connection), () -> dispatcher.watch(connection)));
          };
      tasks.fork("First watch", watch);
      tasks.repeat("Watch", WATCHING, watch);
    }
  }

  @Override
  public void close() {
    for (String connection : dispatcher.isIdle() ? Set.<String>of() : connections) {
      try {
        dispatcher.deliver(connection, false);
      } catch (SluiceException e) {
        log.warn("The alerts of '{}' wait for the next run: {}", connection, e.getMessage());
      }
    }
  }
}
