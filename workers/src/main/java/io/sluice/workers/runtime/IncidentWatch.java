package io.sluice.workers.runtime;

import io.sluice.core.database.Database;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunControl;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.gateway.GatewayException;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Looks after the incidents that no job of a run has recorded: those of its model, such as a FEEL
 * failure, and those of whatever the model calls.
 */
final class IncidentWatch {
  private final WorkerContext context;
  private final Incidents incidents;
  private final Map<String, Sighting> doubtfulByRun = new ConcurrentHashMap<>();

  private record Sighting(Set<Long> keys, Instant since) {}

  IncidentWatch(WorkerContext context, Incidents incidents) {
    this.context = context;
    this.incidents = incidents;
  }

  /** Records the run as suspended if an incident holds it, so that nobody waits for it in vain. */
  void suspendOnIncident(OpenRun open) {
    Sighting earlier = doubtfulByRun.remove(open.id());
    NavigableMap<Long, String> found =
        open.run().status() == Status.RUNNING ? incidentsOf(open) : new TreeMap<>();
    if (found.isEmpty()) {
      return;
    }
    // A resume, or a job that has recorded its own incident, may have come in between.
    OpenRun now = databaseOf(open).read(session -> OpenRun.find(session, open.id())).orElse(null);
    if (now == null || now.run().status() != Status.RUNNING) {
      return;
    }
    if (mayBeResolved(now, found.keySet())) {
      Sighting sighting =
          earlier != null && earlier.keys().equals(found.keySet())
              ? earlier
              : new Sighting(found.keySet(), Instant.now());
      if (sighting.since().plus(Gateway.SEARCH_LAG).isAfter(Instant.now())) {
        doubtfulByRun.put(open.id(), sighting);
        return;
      }
    }
    Long passed = now.incidentJobKey();
    Map.Entry<Long, String> newer = passed == null ? null : found.higherEntry(passed);
    new RunControl(databaseOf(open), open.id())
        .suspend(found.lastKey(), (newer == null ? found.firstEntry() : newer).getValue());
  }

  /** The keys of the run's incidents, for a caller that is about to resolve them. */
  Set<Long> toResolve(OpenRun open) {
    NavigableMap<Long, String> found;
    try {
      found = incidentsOf(open);
    } catch (GatewayException e) {
      // An interrupted run needs no search. A suspended one's own search will name the cause.
      return Set.of();
    }
    doubtfulByRun.remove(open.id());
    if (!found.isEmpty()) {
      open.passIncidents(databaseOf(open), found.lastKey());
    }
    return found.keySet();
  }

  /**
   * A cluster's search goes on showing an incident for a while after it was resolved. An instance
   * and all that it calls share a partition, whose keys rise, so a higher key is news.
   */
  private boolean mayBeResolved(OpenRun open, Set<Long> keys) {
    Long passed = open.incidentJobKey();
    return !context.engine().embedded() && passed != null && Collections.max(keys) <= passed;
  }

  private NavigableMap<Long, String> incidentsOf(OpenRun open) {
    Long instanceKey = open.instanceKey();
    return new TreeMap<>(instanceKey == null ? Map.of() : incidents.within(instanceKey));
  }

  private Database databaseOf(OpenRun open) {
    return context.project().database(open.run().connection());
  }
}
