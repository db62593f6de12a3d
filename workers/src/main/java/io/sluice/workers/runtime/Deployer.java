package io.sluice.workers.runtime;

import io.sluice.bpmn.Deployments;
import io.sluice.bpmn.Resource;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.gateway.Gateway;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Deploys models, and remembers which it has, so that a run does not send them again. */
final class Deployer {
  private final WorkerContext context;
  private final Gateway gateway;
  private final Map<String, Sent> sentByName = new HashMap<>();

  private record Sent(Resource resource, List<Deployed> processes) {}

  Deployer(WorkerContext context) {
    this.context = context;
    this.gateway = context.gateway();
  }

  List<Deployed> deployAll() {
    return deploy(Deployments.of(context.project().folder()));
  }

  synchronized List<Deployed> deploy(List<Resource> resources) {
    context.claim().require();
    List<Deployed> processes = new ArrayList<>();
    for (Resource plain : resources) {
      Resource resource = context.namespace().scope(plain);
      Sent sent = sentByName.get(resource.name());
      if (sent == null || !sent.resource().equals(resource)) {
        sent = new Sent(resource, send(resource));
        sentByName.put(resource.name(), sent);
      }
      processes.addAll(sent.processes());
    }
    return processes;
  }

  /** For when the engine may no longer have what was sent. */
  synchronized void forget() {
    sentByName.clear();
  }

  private List<Deployed> send(Resource resource) {
    return gateway
        .call(
            "deploy " + resource.name(),
            gateway
                .client()
                .newDeployResourceCommand()
                .addResourceBytes(resource.bytes(), resource.name()))
        .getProcesses()
        .stream()
        .map(
            process ->
                new Deployed(
                    resource.name(),
                    process.getBpmnProcessId(),
                    process.getVersion(),
                    process.getProcessDefinitionKey()))
        .toList();
  }
}
