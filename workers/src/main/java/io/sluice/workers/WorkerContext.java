package io.sluice.workers;

import io.sluice.bpmn.Namespace;
import io.sluice.core.project.Project;
import io.sluice.workers.gateway.Gateway;

/** What the workers and the runtime of one process share. */
public record WorkerContext(
    Project project,
    Gateway gateway,
    ConnectedEngine engine,
    AttendedRuns attended,
    ClusterClaim claim,
    Suspensions suspensions,
    WorkerSettings settings,
    RunListener listener) {

  public Heartbeats heartbeats() {
    return new Heartbeats(engine, attended);
  }

  public Namespace namespace() {
    return new Namespace(project.folder());
  }

  /**
   * Records the suspensions that waited for this connection. The outage may have begun just after a
   * run's end was committed. Nobody can resume that run, so its incident is resolved here.
   */
  public void recordSuspensions(String connection) {
    suspensions.catchUp(connection, jobKey -> gateway.offerAgain(jobKey, !engine.embedded()));
  }
}
