package io.sluice.engine.runtime;

import io.sluice.engine.model.Action;
import io.sluice.engine.state.Database;
import io.sluice.engine.state.SearchIndex;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.operaton.bpm.engine.impl.persistence.entity.ProcessDefinitionEntity;
import org.operaton.bpm.engine.impl.pvm.process.ActivityImpl;

/** Starts and cancels process instances. */
public final class Instances {
  private static final int DEEPEST_CALL = 100;

  private final Engine engine;
  private final Map<Long, Map<String, Object>> results = new HashMap<>();

  Instances(Engine engine) {
    this.engine = engine;
  }

  /** Starts an instance at the none start event, and returns its key. */
  public long create(Definition definition, Map<String, Object> variables) {
    ProcessDefinitionEntity graph = engine.definitions().graph(definition.key());
    if (graph.getInitial() == null) {
      throw Refusals.wrongState(withoutNoneStart(definition));
    }
    ExecutionEntity instance = graph.createProcessInstance();
    engine.variables().setLocal(instance, variables);
    list(instance);
    instance.start();
    return Operaton.key(instance);
  }

  /** Starts an instance at a message or timer start event, and returns its key. */
  long startAt(long definitionKey, String eventId, Map<String, Object> payload) {
    ProcessDefinitionEntity graph = engine.definitions().graph(definitionKey);
    ActivityImpl event = graph.findActivity(eventId);
    ExecutionEntity instance = graph.createProcessInstance(null, null, event);
    NodeBehavior.of(event).expect(payload);
    list(instance);
    instance.start();
    return Operaton.key(instance);
  }

  /** Finds the process that a call activity names, and returns the step that starts it. */
  Runnable prepareCall(ExecutionEntity caller, Definition calling, Action.Call call) {
    Variables variables = engine.variables();
    Map<String, Object> visible = variables.visible(caller);
    String processId = call.processId().text(visible);
    Optional<Definition> found =
        call.bindToDeployment()
            ? engine.definitions().beside(calling, processId)
            : engine.definitions().latest(calling.tenant(), processId);
    Definition called =
        found.orElseThrow(
            () ->
                new Blocked(
                    Incidents.Type.CALLED_ELEMENT_ERROR,
                    "the process '" + processId + "' is not deployed"));
    ProcessDefinitionEntity graph = engine.definitions().graph(called.key());
    if (graph.getInitial() == null) {
      throw new Blocked(Incidents.Type.CALLED_ELEMENT_ERROR, withoutNoneStart(called));
    }
    if (depth(caller) >= DEEPEST_CALL) {
      throw new Blocked(
          Incidents.Type.CALLED_ELEMENT_ERROR,
          "calls are nested more than " + DEEPEST_CALL + " deep");
    }
    return () -> {
      ExecutionEntity child = (ExecutionEntity) caller.createSubProcessInstance(graph);
      variables.setLocal(child, call.allParentVariables() ? visible : variables.local(caller));
      list(child);
      child.start();
    };
  }

  public void cancel(long key) {
    ExecutionEntity instance =
        Operaton.find(key)
            .filter(ExecutionEntity::isProcessInstanceExecution)
            .orElseThrow(() -> Refusals.notFound("No active process instance has the key " + key));
    if (instance.getSuperExecutionId() != null) {
      throw Refusals.wrongState(
          "Process instance %d was started by a call activity. Cancel its root, %s, instead"
              .formatted(key, instance.getRootProcessInstanceId()));
    }
    instance.deleteCascade("cancelled");
    results.remove(key);
  }

  /** The last variables of the root instances that this transaction has completed, by key. */
  Map<Long, Map<String, Object>> takeResults() {
    Map<Long, Map<String, Object>> taken = Map.copyOf(results);
    results.clear();
    return taken;
  }

  boolean isRunning(long key) {
    return Operaton.find(key).filter(instance -> !instance.isRemoved()).isPresent();
  }

  /** Enters an instance in the search index. */
  void list(ExecutionEntity instance) {
    long key = Operaton.key(instance);
    ProcessDefinitionEntity graph = instance.getProcessDefinition();
    Map<String, Object> entry = placeOf(instance);
    entry.put("processDefinitionVersion", graph.getVersion());
    entry.put(
        "processDefinitionName", graph.getName().isEmpty() ? graph.getKey() : graph.getName());
    entry.put("processDefinitionVersionTag", graph.getVersionTag());
    entry.put("startDate", Database.timeOf(key));
    entry.put("state", "ACTIVE");
    entry.put("hasIncident", false);
    ExecutionEntity caller = instance.getSuperExecution();
    if (caller != null) {
      entry.put("parentProcessInstanceKey", Long.valueOf(caller.getProcessInstanceId()));
      entry.put("parentElementInstanceKey", Operaton.key(caller));
    }
    engine.index().add(SearchIndex.Kind.INSTANCE, key, entry);
  }

  /** The fields by which an entry of the search index says where an execution belongs. */
  Map<String, Object> placeOf(ExecutionEntity execution) {
    Definition definition = engine.definitions().runBy(execution);
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("tenantId", definition.tenant());
    entry.put("processDefinitionId", definition.processId());
    entry.put("processDefinitionKey", definition.key());
    entry.put("processInstanceKey", Long.valueOf(execution.getProcessInstanceId()));
    if (!execution.isProcessInstanceExecution()) {
      entry.put("elementId", Graphs.elementId(execution));
      entry.put("elementInstanceKey", Operaton.key(execution));
    }
    return entry;
  }

  void ended(ExecutionEntity instance) {
    String state = instance.isDeleteRoot() ? "TERMINATED" : "COMPLETED";
    engine
        .index()
        .end(Operaton.key(instance), Map.of("state", state, "endDate", System.currentTimeMillis()));
    if (instance.getId().equals(instance.getRootProcessInstanceId())) {
      results.put(Operaton.key(instance), engine.variables().local(instance));
    }
  }

  private static int depth(ExecutionEntity execution) {
    ExecutionEntity caller = execution.getProcessInstance().getSuperExecution();
    return caller == null ? 0 : depth(caller) + 1;
  }

  private static String withoutNoneStart(Definition definition) {
    return "The process '" + definition.processId() + "' has no none start event";
  }
}
