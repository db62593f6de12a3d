package io.sluice.engine;

import java.time.Duration;

/**
 * How an engine starts.
 *
 * @param grpcPort a port on 127.0.0.1, or 0 for a free one
 * @param restPort another such port
 * @param multiTenancy whether calls may, and must, name a tenant
 * @param searchLag how long a change takes to show in searches, as in a cluster it always does
 * @param deploymentLag how long a new process stays unknown to calls that start it, as it may in a
 *     cluster of several partitions
 */
@EngineApi
public record EngineOptions(
    int grpcPort, int restPort, boolean multiTenancy, Duration searchLag, Duration deploymentLag) {
  /** Free ports, no tenants, one partition, and searches that lag by a tenth of a second. */
  public static EngineOptions defaults() {
    return new EngineOptions(0, 0, false, Duration.ofMillis(100), Duration.ZERO);
  }

  public EngineOptions withPorts(int grpc, int rest) {
    return new EngineOptions(grpc, rest, multiTenancy, searchLag, deploymentLag);
  }

  public EngineOptions withMultiTenancy() {
    return new EngineOptions(grpcPort, restPort, true, searchLag, deploymentLag);
  }

  public EngineOptions withSearchLag(Duration lag) {
    return new EngineOptions(grpcPort, restPort, multiTenancy, lag, deploymentLag);
  }

  public EngineOptions withDeploymentLag(Duration lag) {
    return new EngineOptions(grpcPort, restPort, multiTenancy, searchLag, lag);
  }
}
