package io.sluice.workers;

import io.camunda.client.api.command.CreateProcessInstanceCommandStep1;
import io.sluice.bpmn.Namespace;
import io.sluice.bpmn.Owner;
import io.sluice.bpmn.Resource;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.project.Project;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.gateway.GatewayException;
import io.sluice.workers.gateway.Patience;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that the project's process ids and job types on a cluster are its own, before anything
 * is deployed, taken or believed to be gone. The first project to use them has them.
 */
public final class ClusterClaim {
  private static final int LATEST = CreateProcessInstanceCommandStep1.LATEST_VERSION;
  private static final Duration AFTER_OUTAGE = Duration.ofSeconds(1);

  /** Each look leaves an instance in the cluster's history. */
  private static final Duration AFTER_REFUSAL = Duration.ofMinutes(1);

  private static final int MAPPINGS_NAMED = 5;

  private final Project project;
  private final Gateway gateway;
  private final ConnectedEngine engine;
  private final Duration patience;
  private final Namespace namespace;
  private volatile boolean held;
  private @Nullable SluiceException failure;
  private Instant nextLook = Instant.MIN;

  public ClusterClaim(
      Project project, Gateway gateway, ConnectedEngine engine, WorkerSettings settings) {
    this.project = project;
    this.gateway = gateway;
    this.engine = engine;
    this.patience = settings.patience();
    this.namespace = new Namespace(project.folder());
  }

  /**
   * Asks the cluster, unless it has said yes before. The embedded engine is the project's own.
   *
   * @throws SluiceException NEEDS_ATTENTION if the names are another project's
   */
  public void require() {
    if (!held && !engine.embedded()) {
      synchronized (this) {
        if (!held) {
          confirm();
        }
      }
    }
  }

  /** As {@link #require}, but it asks again. */
  public synchronized void confirm() {
    if (engine.embedded()) {
      return;
    }
    if (failure != null && Instant.now().isBefore(nextLook)) {
      throw new SluiceException(failure.kind(), failure.getMessage(), failure);
    }
    try {
      look(Claimant.of(project, engine));
      held = true;
    } catch (SluiceException e) {
      boolean refused = e.kind() == SluiceException.Kind.NEEDS_ATTENTION;
      if (refused) {
        held = false;
      }
      failure = e;
      nextLook = Instant.now().plus(refused ? AFTER_REFUSAL : AFTER_OUTAGE);
      throw e;
    }
  }

  /** Takes the names from whichever project has them, and gives them up on any other cluster. */
  public synchronized void takeOver() {
    if (!engine.embedded()) {
      Claimant claimant = Claimant.of(project, engine);
      if (read(LATEST).filter(claimant.owner()::isSameProject).isEmpty()) {
        claimant.renewTokens();
      }
      write(claimant.owner());
      claimant.markClaimed();
      failure = null;
      held = true;
    }
  }

  private void look(Claimant claimant) {
    Owner own = claimant.owner();
    Owner found = read(LATEST).orElseGet(() -> claim(claimant));
    if (!found.isSameProject(own)) {
      throw claimant.outage().orElseGet(() -> taken(found));
    }
    if (!found.with(own).equals(found)) {
      write(found.with(own));
    }
    claimant.markClaimed();
  }

  /** Returns who has the names now. */
  private Owner claim(Claimant claimant) {
    if (claimant.hasClaimed()) {
      // If two clusters knew it, the workers of each would take the other's runs for cancelled.
      return awaitRead(LATEST)
          .orElseThrow(
              () ->
                  refusal(
                      "This cluster has never heard of the project, whose work schema belongs to another. Check camunda.client's addresses. To move the project here, or if this cluster was set up anew, stop its other workers and run `sluice deploy --take-over`, which aborts its unfinished runs"));
    }
    int version = write(claimant.owner());
    // Versions are given out in one place, so of two that claim at once the later can tell.
    Optional<Owner> earlier = version == 1 ? Optional.empty() : awaitRead(version - 1);
    earlier.ifPresent(this::write);
    return earlier.orElse(claimant.owner());
  }

  /** A deployment takes a moment to reach all partitions. */
  private Optional<Owner> awaitRead(int version) {
    Patience tries = new Patience(patience);
    Optional<Owner> owner = read(version);
    while (owner.isEmpty() && tries.awaitNextTry()) {
      owner = read(version);
    }
    return owner;
  }

  private Optional<Owner> read(int version) {
    try {
      String variables =
          gateway
              .call(
                  "ask which project the cluster serves",
                  gateway
                      .client()
                      .newCreateInstanceCommand()
                      .bpmnProcessId(namespace.scoped(Owner.PROCESS_ID))
                      .version(version)
                      .withResult())
              .getVariables();
      return Optional.of(Json.read(variables, Owner.class));
    } catch (GatewayException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Returns the version that it got. */
  private int write(Owner owner) {
    Resource model = namespace.scope(owner.model());
    return gateway
        .call(
            "deploy " + model.name(),
            gateway
                .client()
                .newDeployResourceCommand()
                .addResourceBytes(model.bytes(), model.name()))
        .getProcesses()
        .get(0)
        .getVersion();
  }

  private SluiceException taken(Owner other) {
    String name = project.folder().settings().project();
    return refusal(
        "Another project%s uses this cluster%s, so this one deploys nothing and takes no jobs. Give this one a name of its own in sluice.yaml, such as `project: %s`. If the other is gone, or was this one with another database or other mappings, or before it moved to another cluster, run `sluice deploy --take-over`"
            .formatted(
                other.mappings().isEmpty()
                    ? ""
                    : other.mappings().stream()
                        .limit(MAPPINGS_NAMED)
                        .collect(Collectors.joining(", ", " (with the mappings ", ")")),
                name == null ? "" : " under the name '%s'".formatted(name),
                name == null ? "dev" : name + "-2"));
  }

  private static SluiceException refusal(String message) {
    return new SluiceException(SluiceException.Kind.NEEDS_ATTENTION, message, null);
  }
}
