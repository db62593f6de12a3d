package io.sluice.engine.runtime;

import io.sluice.engine.feel.EvaluationException;
import io.sluice.engine.model.Action;
import io.sluice.engine.model.Node;
import io.sluice.engine.model.Trigger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.operaton.bpm.engine.delegate.VariableScope;
import org.operaton.bpm.engine.impl.bpmn.behavior.FlowNodeActivityBehavior;
import org.operaton.bpm.engine.impl.persistence.entity.ExecutionEntity;
import org.operaton.bpm.engine.impl.pvm.PvmActivity;
import org.operaton.bpm.engine.impl.pvm.delegate.ActivityExecution;
import org.operaton.bpm.engine.impl.pvm.delegate.CompositeActivityBehavior;
import org.operaton.bpm.engine.impl.pvm.delegate.SubProcessActivityBehavior;

/**
 * An element's life as Zeebe has it: input mappings, its action, output mappings. An expression
 * that fails leaves the token where it is, with an incident, and what came before stays done.
 */
final class NodeBehavior extends FlowNodeActivityBehavior
    implements CompositeActivityBehavior, SubProcessActivityBehavior {
  /** A boundary event of this element. */
  record Attached(String id, Trigger trigger) {}

  private final Engine engine;
  private final Definition definition;
  private final Node node;
  private final List<Attached> boundaries;

  /** The body around it, if it is multi-instance. */
  private final Action.@Nullable Each body;

  // What an event or a called process brought, held until Operaton calls back in the same command.
  private Map<String, Object> arriving = Map.of();

  NodeBehavior(
      Engine engine,
      Definition definition,
      Node node,
      List<Attached> boundaries,
      Action.@Nullable Each body) {
    this.body = body;
    this.engine = engine;
    this.definition = definition;
    this.node = node;
    this.boundaries = boundaries;
  }

  static NodeBehavior of(PvmActivity activity) {
    return (NodeBehavior) activity.getActivityBehavior();
  }

  Definition definition() {
    return definition;
  }

  Node node() {
    return node;
  }

  /** The id of the boundary event that catches this error. An exact code beats a catch-all. */
  Optional<String> catcher(String errorCode) {
    return boundaryFor(errorCode).or(() -> boundaryFor(""));
  }

  private Optional<String> boundaryFor(String code) {
    return boundaries.stream()
        .filter(boundary -> boundary.trigger().equals(new Trigger.BpmnError(code)))
        .map(Attached::id)
        .findFirst();
  }

  /** Hands a start or boundary event its variables, just before a token reaches it. */
  void expect(Map<String, Object> payload) {
    arriving = payload;
  }

  private Map<String, Object> takeArrived() {
    Map<String, Object> payload = arriving;
    arriving = Map.of();
    return payload;
  }

  @Override
  public void execute(ActivityExecution execution) {
    if (body != null) {
      engine.multiInstances.begin((ExecutionEntity) execution, body);
    }
    enter((ExecutionEntity) execution);
  }

  void enter(ExecutionEntity execution) {
    Runnable action;
    try {
      action = prepare(execution, takeArrived());
    } catch (Blocked | EvaluationException e) {
      Incidents.Type type =
          e instanceof Blocked blocked ? blocked.type() : Incidents.Type.EXTRACT_VALUE_ERROR;
      engine.stopWaiting(Operaton.key(execution));
      engine.incidents().raise(execution, Incidents.Stage.ENTERING, type, e);
      return;
    }
    action.run();
  }

  /** Evaluates all that entering needs, and returns the step that moves the token on. */
  private Runnable prepare(ExecutionEntity execution, Map<String, Object> payload) {
    Action action = node.action();
    if (action instanceof Action.Start || action instanceof Action.Boundary) {
      return () -> finish(execution, payload);
    }
    if (engine.isExhausted()) {
      throw new Blocked(
          Incidents.Type.UNKNOWN,
          "the process passed %d elements without waiting for anything: look for an endless loop"
              .formatted(Engine.MOST_STEPS));
    }
    Variables variables = engine.variables();
    if (!node.inputs().isEmpty()) {
      try {
        variables.setLocal(execution, node.inputs().asInputs(variables.visible(execution)));
      } catch (EvaluationException e) {
        throw new Blocked(Incidents.Type.IO_MAPPING_ERROR, String.valueOf(e.getMessage()));
      }
    }
    for (Attached boundary : boundaries) {
      await(execution, boundary.id(), boundary.trigger());
    }
    if (action instanceof Action.Work work) {
      engine.jobs().create(execution, work);
      return () -> {};
    }
    if (action instanceof Action.UserTask task) {
      return engine.userTasks().prepare(execution, definition, task);
    }
    if (action instanceof Action.Await await) {
      await(execution, node.id(), await.trigger());
      return () -> {};
    }
    if (action instanceof Action.Call call) {
      return engine.instances().prepareCall(execution, definition, call);
    }
    if (action instanceof Action.SubProcess inner) {
      Node start = inner.nodes().stream().filter(Node::isNoneStart).findFirst().orElseThrow();
      return () -> execution.executeActivity(execution.getActivity().findActivity(start.id()));
    }
    if (action instanceof Action.Each each && engine.multiInstances.open(execution, each)) {
      return () ->
          execution.executeActivity(execution.getActivity().findActivity(Graphs.forkOf(node)));
    }
    if (action instanceof Action.Choose choose && !node.outgoing().isEmpty()) {
      String flow = choose(choose, variables.visible(execution));
      return () ->
          execution.leaveActivityViaTransition(
              execution.getActivity().findOutgoingTransition(flow));
    }
    if (action instanceof Action.ThrowError error) {
      String code = error.code().text(variables.visible(execution));
      return Events.prepareCatch(execution, code, Map.of())
          .orElseThrow(
              () -> new Blocked(Incidents.Type.UNHANDLED_ERROR_EVENT, Events.uncaught(code)));
    }
    return () -> finish(execution, Map.of());
  }

  private void await(ExecutionEntity execution, String eventId, Trigger trigger) {
    if (trigger instanceof Trigger.Timer timer) {
      engine.timers.set(execution, eventId, timer.schedule(engine.variables().visible(execution)));
    } else if (trigger instanceof Trigger.Message message) {
      // A boundary event is outside its activity, and does not see that activity's variables.
      ExecutionEntity scope =
          eventId.equals(node.id()) ? execution : Variables.flowScope(execution);
      Map<String, Object> visible = engine.variables().visible(scope);
      engine
          .messages()
          .subscribe(
              Operaton.key(execution),
              eventId,
              definition,
              message.name().text(visible),
              message.correlationKey().key(visible));
    }
  }

  private String choose(Action.Choose gateway, Map<String, Object> visible) {
    for (Node.Flow flow : node.outgoing()) {
      if (!flow.id().equals(gateway.defaultFlow())
          && (flow.condition() == null || flow.condition().isTrue(visible))) {
        return flow.id();
      }
    }
    if (gateway.defaultFlow().isEmpty()) {
      throw new Blocked(
          Incidents.Type.CONDITION_ERROR, "no condition is true, and there is no default flow");
    }
    return gateway.defaultFlow();
  }

  /** Ends the element with what its job, event or called process brought. */
  void finish(ExecutionEntity execution, Map<String, Object> payload) {
    engine.stopWaiting(Operaton.key(execution));
    Variables variables = engine.variables();
    if (!node.outputs().isEmpty()) {
      variables.setLocal(execution, payload);
      try {
        variables.propagate(
            body == null ? Variables.flowScope(execution) : execution,
            node.outputs().asOutputs(variables.visible(execution)));
      } catch (EvaluationException e) {
        engine
            .incidents()
            .raise(execution, Incidents.Stage.FINISHING, Incidents.Type.IO_MAPPING_ERROR, e);
        return;
      }
    } else if (!catchesError()) {
      variables.propagate(execution, payload);
    }
    try {
      if (body != null) {
        engine.multiInstances.collect(execution, body);
      } else if (node.action() instanceof Action.Each each) {
        engine.multiInstances.close(execution, each);
      }
    } catch (EvaluationException e) {
      engine
          .incidents()
          .raise(execution, Incidents.Stage.FINISHING, Incidents.Type.EXTRACT_VALUE_ERROR, e);
      return;
    }
    leave(execution);
  }

  /** Zeebe promises an error's variables only to an output mapping, so nothing else gets them. */
  private boolean catchesError() {
    return node.action() instanceof Action.Boundary boundary
        && boundary.trigger() instanceof Trigger.BpmnError;
  }

  @Override
  public void concurrentChildExecutionEnded(ActivityExecution scope, ActivityExecution ended) {
    ended.remove();
    scope.tryPruneLastConcurrentChild();
  }

  /** The last token of this sub-process or multi-instance body has ended. */
  @Override
  public void complete(ActivityExecution scope) {
    finish((ExecutionEntity) scope, Map.of());
  }

  @Override
  public void passOutputVariables(ActivityExecution caller, VariableScope called) {
    if (node.action() instanceof Action.Call call
        && (call.allChildVariables() || !node.outputs().isEmpty())) {
      expect(engine.variables().local((ExecutionEntity) called));
    }
  }

  /** The process that this activity called has ended. */
  @Override
  public void completed(ActivityExecution caller) {
    finish((ExecutionEntity) caller, takeArrived());
  }
}
