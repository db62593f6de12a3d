package io.sluice.engine.runtime;

import io.sluice.engine.model.Action;
import io.sluice.engine.model.Node;
import io.sluice.engine.model.ProcessModel;
import java.util.List;
import org.operaton.bpm.engine.impl.bpmn.behavior.ParallelGatewayActivityBehavior;
import org.operaton.bpm.engine.impl.persistence.entity.ProcessDefinitionEntity;
import org.operaton.bpm.engine.impl.pvm.process.ActivityImpl;
import org.operaton.bpm.engine.impl.pvm.process.ActivityStartBehavior;
import org.operaton.bpm.engine.impl.pvm.process.ScopeImpl;

/**
 * Turns a model into the graph that Operaton runs. Operaton never sees the file, only ids and
 * flows, so nothing that a user wrote can reach its expression language.
 */
final class Graphs {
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
      ActivityImpl activity = scope.createActivity(node.id());
      if (node.action() instanceof Action.ForkAndJoin) {
        activity.setActivityBehavior(new ParallelGatewayActivityBehavior());
        continue;
      }
      // As in Zeebe, each element is a scope. That gives it an execution of its own, whose id
      // stays the same while it waits and serves as the element instance's key.
      activity.setScope(true);
      activity.setActivityBehavior(
          new NodeBehavior(engine, definition, node, boundaries(node, nodes)));
      if (node.action() instanceof Action.SubProcess inner) {
        activity.setSubProcessScope(true);
        add(engine, definition, activity, inner.nodes());
      } else if (node.action() instanceof Action.Terminate) {
        activity.setActivityStartBehavior(ActivityStartBehavior.INTERRUPT_FLOW_SCOPE);
      }
    }
    for (Node node : nodes) {
      ActivityImpl activity = scope.findActivity(node.id());
      for (Node.Flow flow : node.outgoing()) {
        activity
            .createOutgoingTransition(flow.id())
            .setDestination(scope.findActivity(flow.target()));
      }
      if (node.action() instanceof Action.Boundary boundary) {
        activity.setEventScope(scope.findActivity(boundary.attachedTo()));
        activity.setActivityStartBehavior(
            boundary.interrupting()
                ? ActivityStartBehavior.CANCEL_EVENT_SCOPE
                : ActivityStartBehavior.CONCURRENT_IN_FLOW_SCOPE);
      }
    }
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
