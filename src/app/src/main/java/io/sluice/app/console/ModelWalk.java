package io.sluice.app.console;

import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.camunda.zeebe.model.bpmn.instance.Activity;
import io.camunda.zeebe.model.bpmn.instance.BoundaryEvent;
import io.camunda.zeebe.model.bpmn.instance.EndEvent;
import io.camunda.zeebe.model.bpmn.instance.FlowElement;
import io.camunda.zeebe.model.bpmn.instance.FlowNode;
import io.camunda.zeebe.model.bpmn.instance.ParallelGateway;
import io.camunda.zeebe.model.bpmn.instance.SequenceFlow;
import io.camunda.zeebe.model.bpmn.instance.StartEvent;
import io.camunda.zeebe.model.bpmn.instance.SubProcess;
import io.sluice.bpmn.Resource;
import io.sluice.core.ledger.Status;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out a path through a model from the tasks that were visited. Where several routes lead from
 * one to the next without passing another task, only what they share is marked: nothing is guessed.
 */
final class ModelWalk {
  private final BpmnModelInstance model;
  private final Map<String, String> path = new LinkedHashMap<>();
  private @Nullable FlowNode last;
  private boolean lastFailed;

  ModelWalk(Resource resource) {
    model = Bpmn.readModelFromStream(new ByteArrayInputStream(resource.bytes()));
  }

  /** Goes on to an element, unless the model lacks it. */
  void visit(String id, Status status) {
    if (!(model.getModelElementById(id) instanceof FlowNode node)) {
      return;
    }
    if (last != null && !last.equals(node)) {
      List<FlowElement> route = lastFailed ? List.of() : shared(successors(last), node);
      // A task whose job did not fail may still have thrown, as when its staging was lost.
      for (FlowElement passed : route.isEmpty() ? shared(catchers(last), node) : route) {
        Status how = passed instanceof BoundaryEvent ? Status.ERROR : Status.SUCCESS;
        path.put(passed.getId(), how.label());
      }
    }
    path.put(id, status.label());
    last = node;
    lastFailed = status == Status.ERROR;
  }

  /**
   * Goes on from an element as a token does: a parallel gateway lets it pass once all its flows are
   * taken.
   */
  void passOn(String id) {
    FlowNode node = model.getModelElementById(id);
    for (SequenceFlow flow : node.getOutgoing()) {
      path.put(flow.getId(), Status.SUCCESS.label());
      if (flow.getTarget() instanceof ParallelGateway gateway && takeUp(gateway.getId())) {
        passOn(gateway.getId());
      }
    }
  }

  /** Has the walk go on from an element, if all the flows to it are taken. */
  boolean takeUp(String id) {
    FlowNode node = model.getModelElementById(id);
    boolean reached = node.getIncoming().stream().allMatch(flow -> path.containsKey(flow.getId()));
    if (reached) {
      path.put(id, Status.SUCCESS.label());
      last = node;
      lastFailed = false;
    }
    return reached;
  }

  Map<String, String> path() {
    return path;
  }

  private List<FlowElement> shared(List<FlowElement> starts, FlowNode goal) {
    List<List<FlowElement>> routes = new ArrayList<>();
    starts.forEach(start -> explore(start, goal, new ArrayList<>(), routes));
    return routes.stream()
        .limit(1)
        .flatMap(List::stream)
        .filter(element -> routes.stream().allMatch(route -> route.contains(element)))
        .toList();
  }

  private void explore(
      FlowElement here, FlowNode goal, List<FlowElement> route, List<List<FlowElement>> routes) {
    if (route.contains(here)) {
      return;
    }
    route.add(here);
    if (here.equals(goal)) {
      routes.add(List.copyOf(route));
    } else if (here instanceof SubProcess
        || !(here instanceof Activity || here instanceof ParallelGateway)) {
      successors(here).forEach(next -> explore(next, goal, route, routes));
    }
    route.remove(route.size() - 1);
  }

  private List<FlowElement> successors(FlowElement element) {
    if (element instanceof SequenceFlow flow) {
      return List.of(flow.getTarget());
    }
    if (element instanceof SubProcess inner) {
      return List.copyOf(inner.getChildElementsByType(StartEvent.class));
    }
    if (element instanceof EndEvent end && end.getParentElement() instanceof SubProcess outer) {
      return end.getEventDefinitions().isEmpty() ? List.copyOf(outer.getOutgoing()) : catchers(end);
    }
    return element instanceof FlowNode node ? List.copyOf(node.getOutgoing()) : List.of();
  }

  private List<FlowElement> catchers(FlowNode thrower) {
    return model.getModelElementsByType(BoundaryEvent.class).stream()
        .filter(
            boundary ->
                boundary.getAttachedTo().equals(thrower)
                    || boundary.getAttachedTo().equals(thrower.getParentElement()))
        .map(FlowElement.class::cast)
        .toList();
  }
}
