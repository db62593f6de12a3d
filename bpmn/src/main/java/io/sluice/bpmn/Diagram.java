package io.sluice.bpmn;

import io.sluice.bpmn.Box.Point;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One process and its layout, written as Camunda Modeler would save it. */
final class Diagram {
  private static final String NAMESPACE = "http://www.omg.org/spec/";

  private final String processId;
  private final String name;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Tag> flows = new ArrayList<>();
  private final List<Tag> edges = new ArrayList<>();
  private final Map<String, Tag> references = new LinkedHashMap<>();

  Diagram(String processId, String name) {
    this.processId = processId;
    this.name = name;
  }

  Node add(String kind, String id, Box box) {
    Node node = new Node(kind, id, box);
    nodes.add(node);
    return node;
  }

  /** Declares the error, and returns the id by which events name it. */
  String error(String code) {
    String id = "error." + code + ".code";
    references.put(
        id, new Tag("bpmn:error").with("id", id).with("name", code).with("errorCode", code));
    return id;
  }

  /** Declares the message that starts the process, and returns its id. */
  String message(String messageName) {
    String id = "run.message";
    references.put(
        id, new Tag("bpmn:message").with("id", id).with("name", Feel.staticText(messageName)));
    return id;
  }

  void connect(Exit exit, Node target) {
    String answer = exit.answer();
    String id =
        exit.source().id()
            + "."
            + (answer != null ? answer : exit.source().isParallel() ? "to." + target.id() : "next");
    List<Point> route = exit.routeTo(target.box());
    Tag flow = new Tag("bpmn:sequenceFlow").with("id", id);
    Tag edge = new Tag("bpmndi:BPMNEdge").with("id", id + ".di").with("bpmnElement", id);
    route.forEach(
        point -> edge.add(new Tag("di:waypoint").with("x", point.x()).with("y", point.y())));
    if (answer != null) {
      flow.with("name", answer);
      edge.add(new Tag("bpmndi:BPMNLabel").add(label(answer, route.get(0), route.get(1)).bounds()));
      if (exit.condition() == null) {
        exit.source().with("default", id);
      } else {
        flow.add(
            new Tag("bpmn:conditionExpression")
                .with("xsi:type", "bpmn:tFormalExpression")
                .text("=" + exit.condition()));
      }
    }
    flows.add(flow.with("sourceRef", exit.source().id()).with("targetRef", target.id()));
    edges.add(edge);
    exit.source().link(id, target);
  }

  /** Beside the start of the flow: above a level line, and right of an upright one. */
  private static Box label(String text, Point start, Point next) {
    int width = 6 * text.length() + 8;
    int along = Integer.signum(next.x() - start.x());
    return along == 0
        ? new Box(
            start.x() + 8 + width / 2,
            start.y() + 20 * Integer.signum(next.y() - start.y()),
            width,
            14)
        : new Box(start.x() + along * (8 + width / 2), start.y() - 13, width, 14);
  }

  Resource finish() {
    Tag process =
        new Tag("bpmn:process")
            .with("id", processId)
            .with("name", name)
            .with("isExecutable", true)
            .addAll(nodes.stream().map(Node::finish).toList())
            .addAll(flows);
    Tag plane =
        new Tag("bpmndi:BPMNPlane")
            .with("id", "model.plane")
            .with("bpmnElement", processId)
            .addAll(nodes.stream().map(Node::shape).toList())
            .addAll(edges);
    Tag definitions =
        new Tag("bpmn:definitions")
            .with("xmlns:bpmn", NAMESPACE + "BPMN/20100524/MODEL")
            .with("xmlns:bpmndi", NAMESPACE + "BPMN/20100524/DI")
            .with("xmlns:dc", NAMESPACE + "DD/20100524/DC")
            .with("xmlns:di", NAMESPACE + "DD/20100524/DI")
            .with("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
            .with("xmlns:zeebe", "http://camunda.org/schema/zeebe/1.0")
            .with("xmlns:modeler", "http://camunda.org/schema/modeler/1.0")
            .with("id", "model.definitions")
            .with("targetNamespace", "http://bpmn.io/schema/bpmn")
            .with("exporter", "Sluice")
            .with("modeler:executionPlatform", "Camunda Cloud")
            .with("modeler:executionPlatformVersion", "8.8.0")
            .add(process)
            .addAll(List.copyOf(references.values()))
            .add(new Tag("bpmndi:BPMNDiagram").with("id", "model.diagram").add(plane));
    return new Resource(processId + ".bpmn", definitions.document());
  }
}
