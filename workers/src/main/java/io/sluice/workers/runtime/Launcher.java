package io.sluice.workers.runtime;

import io.sluice.bpmn.Deployments;
import io.sluice.bpmn.ProcessIds;
import io.sluice.bpmn.Resource;
import io.sluice.bpmn.Variables;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.RunPlace;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.OpenRun;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.gateway.GatewayException;
import io.sluice.workers.gateway.Patience;
import java.util.List;
import java.util.Map;

/** Gives a recorded run its process instance, of the model that matches the run's own mapping. */
final class Launcher {
  private final WorkerContext context;
  private final Gateway gateway;
  private final Deployer deployer;

  Launcher(WorkerContext context, Deployer deployer) {
    this.context = context;
    this.gateway = context.gateway();
    this.deployer = deployer;
  }

  /** Deploys what the mapping needs, and returns the key of the process that runs it. */
  long prepare(Mapping mapping, RunRequest.Mode mode) {
    String processId =
        mode.replays() ? ProcessIds.replayOf(mapping.name()) : ProcessIds.of(mapping.name());
    List<Resource> models = Deployments.of(context.project().folder(), mapping);
    callsOtherRuns(mapping);
    return deployer.deploy(models).stream()
        .filter(process -> process.processId().equals(context.namespace().scoped(processId)))
        .findFirst()
        .orElseThrow()
        .key();
  }

  /** Whether the mapping's model is drawn. If so, this process attends the runs that it calls. */
  boolean callsOtherRuns(Mapping mapping) {
    boolean drawn = Deployments.isDrawn(context.project().folder(), mapping);
    if (drawn) {
      context.attended().attendCalledRuns();
    }
    return drawn;
  }

  /**
   * It can be repeated: of several instances, one gets the run and the others cancel themselves.
   */
  void launch(RunSummary run) {
    Mapping mapping = new AuditTrail(context.project()).mapping(run);
    launch(run, mapping, prepare(mapping, run.mode()));
    restoreLatest(mapping);
  }

  /**
   * Messages and other clients start the latest version, which must be the file's and not an old
   * run's.
   */
  private void restoreLatest(Mapping launched) {
    try {
      Mapping file = context.project().folder().mapping(launched.name());
      if (!file.text().equals(launched.text())) {
        prepare(file, RunRequest.Mode.RUN);
      }
    } catch (SluiceException e) {
      // The run is launched. An instance of its model refuses to begin another, and says to deploy.
    }
  }

  /**
   * Tries for a while if the cluster is busy, or the process has not reached all its partitions.
   */
  void launch(RunSummary run, Mapping mapping, long preparedKey) {
    Database database = context.project().database(run.connection());
    Patience patience = new Patience(context.settings().patience());
    long processKey = preparedKey;
    boolean deployedAgain = false;
    while (true) {
      try {
        long instanceKey = create(run, processKey);
        database.write(session -> new RunPlace(session, run.id()).adopt(instanceKey));
        return;
      } catch (GatewayException e) {
        boolean again =
            (e.isNotFound() || e.kind() == SluiceException.Kind.TRANSIENT)
                && patience.awaitNextTry();
        // The answer may be all that was lost.
        if (hasBegun(database, run)) {
          return;
        }
        if (!again) {
          throw e;
        }
        if (e.isNotFound() && !deployedAgain) {
          // Or someone has deleted the process since it was deployed.
          deployer.forget();
          processKey = prepare(mapping, run.mode());
          deployedAgain = true;
        }
      }
    }
  }

  private static boolean hasBegun(Database database, RunSummary run) {
    return database
        .read(session -> OpenRun.find(session, run.id()))
        .map(open -> open.instanceKey() != null)
        .orElse(true);
  }

  private long create(RunSummary run, long processKey) {
    return gateway
        .call(
            "start the process of '%s'".formatted(run.mapping()),
            gateway
                .client()
                .newCreateInstanceCommand()
                .processDefinitionKey(processKey)
                .variables(
                    Json.write(
                        Map.of(
                            Variables.MAPPING,
                            run.mapping(),
                            Variables.RUN_ID,
                            run.id(),
                            Variables.CONNECTION,
                            run.connection()))))
        .getProcessInstanceKey();
  }
}
