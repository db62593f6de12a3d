package io.sluice.engine.runtime;

import io.sluice.engine.model.Action;
import io.sluice.engine.model.Node;
import io.sluice.engine.model.ProcessModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.operaton.bpm.engine.impl.bpmn.behavior.ParallelGatewayActivityBehavior;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.operaton.bpm.engine.impl.persistence.entity.ProcessDefinitionEntity;
import org.operaton.bpm.engine.impl.pvm.process.ActivityImpl;
import org.operaton.bpm.engine.impl.pvm.process.ActivityStartBehavior;
import org.operaton.bpm.engine.impl.pvm.process.ScopeImpl;

/**
 * Turns a model into the graph that Operaton runs. Operaton never sees the file, only ids and
 * flows, so nothing that a user wrote can reach its expression language.
 */
final class Graphs {
  /** No XML file can hold this character, so no element has an id with it. */
  private static final String OWN = "\u0001";

  private Graphs() {}

  static ProcessDefinitionEntity build(Engine engine, Definition definition, ProcessModel model) {
    ProcessDefinitionEntity graph = new ProcessDefinitionEntity();
    graph.setId(Long.toString(definition.key()));
    graph.setKey(definition.processId());
    graph.setName(model.name());
    graph.setVersionTag(model.versionTag());
    graph.setVersion(definition.version());
    add(engine, definition, graph, model.nodes());
    model.nodes().stream()
        .filter(Node::isNoneStart)
        .forEach(start -> graph.setInitial(graph.findActivity(start.id())));
    return graph;
  }

  private static void add(Engine engine, Definition definition, ScopeImpl scope, List<Node> nodes) {
    for (Node node : nodes) {
      ActivityImpl activity = scope.createActivity(activityId(node));
      if (node.action() instanceof Action.ForkAndJoin) {
        activity.setActivityBehavior(new ParallelGatewayActivityBehavior());
        continue;
      }
      fill(
          engine,
          definition,
          activity,
          new NodeBehavior(engine, definition, node, boundaries(node, nodes), null));
    }
    Map<String, ActivityImpl> byId = new HashMap<>();
    nodes.forEach(node -> byId.put(node.id(), scope.findActivity(activityId(node))));
    for (Node node : nodes) {
      ActivityImpl activity = scope.findActivity(activityId(node));
      for (Node.Flow flow : node.outgoing()) {
        activity.createOutgoingTransition(flow.id()).setDestination(byId.get(flow.target()));
      }
      if (node.action() instanceof Action.Boundary boundary) {
        activity.setEventScope(byId.get(boundary.attachedTo()));
        activity.setActivityStartBehavior(
            boundary.interrupting()
                ? ActivityStartBehavior.CANCEL_EVENT_SCOPE
                : ActivityStartBehavior.CONCURRENT_IN_FLOW_SCOPE);
      }
    }
  }

  private static void fill(
      Engine engine, Definition definition, ActivityImpl activity, NodeBehavior behavior) {
    // As in Zeebe, each element is a scope. That gives it an execution of its own, whose id
    // stays the same while it waits and serves as the element instance's key.
    activity.setScope(true);
    activity.setActivityBehavior(behavior);
    Node node = behavior.node();
    if (node.action() instanceof Action.SubProcess inner) {
      activity.setSubProcessScope(true);
      add(engine, definition, activity, inner.nodes());
    } else if (node.action() instanceof Action.Each each) {
      activity.setSubProcessScope(true);
      ActivityImpl instance = activity.createActivity(node.id());
      fill(
          engine,
          definition,
          instance,
          new NodeBehavior(engine, definition, each.activity(), List.of(), each));
      ActivityImpl fork = activity.createActivity(forkOf(node));
      fork.setActivityBehavior(token -> engine.multiInstances.fork(token));
      fork.createOutgoingTransition().setDestination(instance);
    } else if (node.action() instanceof Action.Terminate) {
      activity.setActivityStartBehavior(ActivityStartBehavior.INTERRUPT_FLOW_SCOPE);
    }
  }

  /** The id of the activity at which a token enters a multi-instance body. */
  static String forkOf(Node body) {
    return body.id() + OWN + "fork";
  }

  /** A body leaves the element's id to the activity within it. */
  private static String activityId(Node node) {
    return node.action() instanceof Action.Each ? node.id() + OWN + "body" : node.id();
  }

  /** The id that the model has for the element at which an execution stands. */
  static String elementId(ExecutionEntity execution) {
    String id = execution.getActivityId();
    return id.contains(OWN) ? id.substring(0, id.indexOf(OWN)) : id;
  }

  private static List<NodeBehavior.Attached> boundaries(Node host, List<Node> neighbours) {
    return neighbours.stream()
        .<NodeBehavior.Attached>mapMulti(
            (node, attached) -> {
              if (node.action() instanceof Action.Boundary boundary
                  && boundary.attachedTo().equals(host.id())) {
                attached.accept(new NodeBehavior.Attached(node.id(), boundary.trigger()));
              }
            })
        .toList();
  }
}
