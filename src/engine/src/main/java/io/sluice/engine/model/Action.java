package io.sluice.engine.model;

import io.sluice.engine.feel.Expression;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a node does when a token reaches it. This is the whole of the supported BPMN. */
public sealed interface Action {
  /** A start event; a none start event has no trigger. */
  record Start(@Nullable Trigger trigger) implements Action {}

  /** A plain or manual task, or a none end event. */
  record Pass() implements Action {}

  /** A service task. */
  record Work(Expression type, Expression retries, Map<String, String> headers) implements Action {}

  /** A Camunda user task. Its assignment and its form id may be empty. */
  record UserTask(
      String name,
      Expression assignee,
      Expression candidateGroups,
      Expression candidateUsers,
      Expression priority,
      Expression formId,
      boolean bindToDeployment,
      Map<String, String> headers)
      implements Action {}

  /** A call activity. */
  record Call(
      Expression processId,
      boolean bindToDeployment,
      boolean allParentVariables,
      boolean allChildVariables)
      implements Action {}

  /** An embedded sub-process. */
  record SubProcess(List<Node> nodes) implements Action {}

  /** The body of a parallel multi-instance activity. Its names and its output may be empty. */
  record Each(
      Node activity,
      Expression inputCollection,
      String inputElement,
      String outputCollection,
      Expression outputElement)
      implements Action {}

  /** An exclusive gateway. */
  record Choose(String defaultFlow) implements Action {}

  /** A parallel gateway. */
  record ForkAndJoin() implements Action {}

  /** An intermediate catch event or a receive task. */
  record Await(Trigger trigger) implements Action {}

  /** A boundary event. */
  record Boundary(String attachedTo, Trigger trigger, boolean interrupting) implements Action {}

  /** An error end event. */
  record ThrowError(Expression code) implements Action {}

  /** A terminate end event. */
  record Terminate() implements Action {}
}
