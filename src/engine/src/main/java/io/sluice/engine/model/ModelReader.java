package io.sluice.engine.model;

import io.sluice.engine.feel.EvaluationException;
import io.sluice.engine.feel.Expression;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a BPMN file. Whatever the engine would not run as Zeebe does is refused, by element id. */
public final class ModelReader {
  private static final int LONGEST_ID = 255;
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "documentation",
          "extensionElements",
          "laneSet",
          "textAnnotation",
          "association",
          "group",
          "dataObject",
          "dataObjectReference",
          "dataStoreReference",
          "dataInputAssociation",
          "dataOutputAssociation",
          "property",
          "incoming",
          "outgoing");
  private static final Set<String> ACTIVITIES =
      Set.of(
          "task",
          "manualTask",
          "serviceTask",
          "userTask",
          "receiveTask",
          "callActivity",
          "subProcess");

  private final Xml definitions;
  private final NodeReader nodeReader;
  private final List<String> problems = new ArrayList<>();

  private ModelReader(byte[] content, boolean checkFeel) {
    definitions = Xml.parse(content);
    nodeReader = new NodeReader(definitions, checkFeel, this::readScope);
  }

  /** The executable processes of a file that is being deployed. */
  public static List<ProcessModel> read(byte[] content) {
    return new ModelReader(content, true).readProcesses();
  }

  /** The same for a file that passed before, without parsing FEEL that may never be evaluated. */
  public static List<ProcessModel> readDeployed(byte[] content) {
    return new ModelReader(content, false).readProcesses();
  }

  static boolean hasNoEffect(Xml element) {
    return WITHOUT_EFFECT.contains(element.kind());
  }

  static boolean isActivity(Xml element) {
    return ACTIVITIES.contains(element.kind());
  }

  private List<ProcessModel> readProcesses() {
    if (!definitions.is("definitions")) {
      throw new InvalidModelException("not a BPMN 2.0 file: its root is " + definitions.kind());
    }
    checkIds();
    List<ProcessModel> processes = new ArrayList<>();
    for (Xml process : definitions.children("process")) {
      check(
          process,
          () -> {
            if (process.flag("isExecutable", false)) {
              processes.add(readProcess(process));
            }
          });
    }
    if (!problems.isEmpty()) {
      throw new InvalidModelException(String.join("\n", problems));
    }
    if (processes.isEmpty()) {
      throw new InvalidModelException("no process in it is marked isExecutable=\"true\"");
    }
    return processes;
  }

  private void checkIds() {
    Set<String> seen = new HashSet<>();
    for (Xml element : definitions.tree().filter(each -> each.is(each.kind())).toList()) {
      if (element.id().length() > LONGEST_ID) {
        refuse(element, "an id may have at most " + LONGEST_ID + " characters");
      } else if (!element.id().isEmpty() && !seen.add(element.id())) {
        refuse(element, "another element has the same id");
      }
    }
  }

  private ProcessModel readProcess(Xml process) {
    for (Xml element : process.tree().toList()) {
      element
          .camunda7Extension()
          .ifPresent(name -> refuse(element, name + " belongs to Camunda 7 and is not supported"));
    }
    check(process, () -> NodeReader.checkElement(process, Set.of("versionTag")));
    String tag = process.extension("versionTag").map(it -> it.attribute("value")).orElse("");
    return new ProcessModel(process.id(), process.attribute("name"), tag, readScope(process));
  }

  private List<Node> readScope(Xml scope) {
    Map<String, Xml> elements = new LinkedHashMap<>();
    for (Xml child : scope.children()) {
      if (child.is(NodeReader.MULTI_INSTANCE) && isActivity(scope)) {
        continue;
      }
      if (child.kind().endsWith("LoopCharacteristics")) {
        refuse(scope, child.kind() + " is not supported");
      } else if (!hasNoEffect(child) && !child.is("sequenceFlow")) {
        elements.put(child.id(), child);
      }
    }
    Map<String, List<Node.Flow>> flows = new LinkedHashMap<>();
    for (Xml flow : scope.children("sequenceFlow")) {
      check(
          flow,
          () ->
              flows
                  .computeIfAbsent(flow.attribute("sourceRef"), source -> new ArrayList<>())
                  .add(readFlow(flow, elements)));
    }
    List<Node> nodes = new ArrayList<>();
    Set<Object> caught = new HashSet<>();
    for (Xml element : elements.values()) {
      check(
          element,
          () -> {
            Node node = nodeReader.read(element, flows.getOrDefault(element.id(), List.of()));
            checkPlace(node, scope, elements, caught);
            nodes.add(node);
          });
    }
    if (scope.children("startEvent").isEmpty()) {
      refuse(scope, "it needs a start event");
    }
    return List.copyOf(nodes);
  }

  private Node.Flow readFlow(Xml flow, Map<String, Xml> elements) {
    NodeReader.checkElement(flow, Set.of());
    Xml source = elements.get(flow.attribute("sourceRef"));
    Xml target = elements.get(flow.attribute("targetRef"));
    if (source == null || target == null) {
      throw new InvalidModelException("a flow must join two elements of its own process level");
    }
    if (source.is("endEvent") || target.is("startEvent") || target.is("boundaryEvent")) {
      throw new InvalidModelException(
          "no flow can lead from a %s to a %s".formatted(source.kind(), target.kind()));
    }
    Expression condition =
        flow.child("conditionExpression").map(text -> nodeReader.feel(text.text())).orElse(null);
    if (condition != null && !source.is("exclusiveGateway")) {
      throw new InvalidModelException("only a flow from an exclusive gateway can have a condition");
    }
    return new Node.Flow(flow.id(), target.id(), condition);
  }

  /** Checks what depends on a node's neighbours. {@code caught} holds what they wait for. */
  private static void checkPlace(
      Node node, Xml scope, Map<String, Xml> elements, Set<Object> caught) {
    if (node.action() instanceof Action.Boundary boundary) {
      Xml host = elements.get(boundary.attachedTo());
      if (host == null || !isActivity(host)) {
        throw new InvalidModelException("it must be attached to a supported activity beside it");
      }
      checkDistinct(host.id(), boundary.trigger(), caught);
    } else if (node.action() instanceof Action.Await await) {
      checkDistinct(node.id(), await.trigger(), caught);
    } else if (node.action() instanceof Action.Start start) {
      if (start.trigger() == null) {
        if (!caught.add(start)) {
          throw new InvalidModelException("there can be only one none start event");
        }
      } else if (scope.is("subProcess")) {
        throw new InvalidModelException("a sub-process can only have a none start event");
      } else {
        checkDistinct(scope.id(), start.trigger(), caught);
      }
    }
  }

  private static void checkDistinct(String owner, Trigger trigger, Set<Object> caught) {
    Object subject = trigger instanceof Trigger.Message message ? message.name() : trigger;
    if (!(trigger instanceof Trigger.Timer) && !caught.add(List.of(owner, subject))) {
      throw new InvalidModelException(
          "another event of '%s' catches the same error or message".formatted(owner));
    }
  }

  private void check(Xml element, Runnable check) {
    try {
      check.run();
    } catch (InvalidModelException | EvaluationException e) {
      refuse(element, String.valueOf(e.getMessage()));
    }
  }

  private void refuse(Xml element, String reason) {
    problems.add("Element '%s': %s".formatted(element.nearestId(), reason));
  }
}
