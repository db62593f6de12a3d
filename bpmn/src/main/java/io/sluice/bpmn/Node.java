package io.sluice.bpmn;

import java.util.ArrayList;
import java.util.List;

/** A task, event or gateway of a model that is being drawn, with Zeebe's extensions. */
final class Node {
  private static final int LABEL_WIDTH = 90;
  private static final int LINE_HEIGHT = 14;
  private static final int LINE_LENGTH = 14;

  private final String kind;
  private final String id;
  private final Box box;
  private final Tag element;
  private final List<Tag> extensions = new ArrayList<>();
  private final List<Tag> inputs = new ArrayList<>();
  private final List<Tag> outputs = new ArrayList<>();
  private final List<Tag> headers = new ArrayList<>();
  private final List<Tag> incoming = new ArrayList<>();
  private final List<Tag> outgoing = new ArrayList<>();
  private final List<Tag> definitions = new ArrayList<>();
  private final Tag shape;
  private int labelWidth;
  private int labelHeight;

  Node(String kind, String id, Box box) {
    this.kind = kind;
    this.id = id;
    this.box = box;
    element = new Tag("bpmn:" + kind).with("id", id);
    shape =
        new Tag("bpmndi:BPMNShape")
            .with("id", id + ".di")
            .with("bpmnElement", id)
            .add(box.bounds());
    if (kind.equals("exclusiveGateway")) {
      shape.with("isMarkerVisible", true);
    }
  }

  String id() {
    return id;
  }

  boolean isParallel() {
    return kind.equals("parallelGateway");
  }

  Box box() {
    return box;
  }

  Node named(String name) {
    labelWidth = Math.min(LABEL_WIDTH, 6 * name.length() + 4);
    labelHeight = LINE_HEIGHT * (1 + (name.length() - 1) / LINE_LENGTH);
    return with("name", name);
  }

  Node with(String attribute, String value) {
    element.with(attribute, value);
    return this;
  }

  Node labelBelow() {
    return labelAt(box.x(), box.bottom().y() + 7 + labelHeight / 2);
  }

  Node labelAbove() {
    return labelAt(box.x(), box.top().y() - 7 - labelHeight / 2);
  }

  Node labelAt(int x, int y) {
    shape.add(new Tag("bpmndi:BPMNLabel").add(new Box(x, y, labelWidth, labelHeight).bounds()));
    return this;
  }

  Node job(String type) {
    extensions.add(new Tag("zeebe:taskDefinition").with("type", type));
    return this;
  }

  /** Both directions are spelt out, because Camunda's documents disagree on their defaults. */
  Node calls(String processId, boolean withAllVariables) {
    extensions.add(
        new Tag("zeebe:calledElement")
            .with("processId", processId)
            .with("propagateAllChildVariables", false)
            .with("propagateAllParentVariables", withAllVariables));
    return this;
  }

  Node header(String key, String value) {
    headers.add(new Tag("zeebe:header").with("key", key).with("value", value));
    return this;
  }

  Node input(String variable, String feel) {
    inputs.add(new Tag("zeebe:input").with("source", "=" + feel).with("target", variable));
    return this;
  }

  Node output(String variable, String feel) {
    outputs.add(new Tag("zeebe:output").with("source", "=" + feel).with("target", variable));
    return this;
  }

  /** Output mappings that keep these variables under their own names. */
  Node keeps(String... variables) {
    for (String variable : variables) {
      output(variable, variable);
    }
    return this;
  }

  /** Makes this an event of that kind, {@code error} or {@code message}. */
  Node catches(String kind, String reference) {
    definitions.add(
        new Tag("bpmn:" + kind + "EventDefinition")
            .with("id", id + "." + kind)
            .with(kind + "Ref", reference));
    return this;
  }

  void link(String flowId, Node target) {
    outgoing.add(new Tag("bpmn:outgoing").text(flowId));
    target.incoming.add(new Tag("bpmn:incoming").text(flowId));
  }

  /** The finished element. Call it once, when the whole model is drawn. */
  Tag finish() {
    List<Tag> mappings = new ArrayList<>(inputs);
    mappings.addAll(outputs);
    Tag all =
        new Tag("bpmn:extensionElements")
            .addAll(extensions)
            .addGroup("zeebe:ioMapping", mappings)
            .addGroup("zeebe:taskHeaders", headers);
    if (!all.children().isEmpty()) {
      element.add(all);
    }
    return element.addAll(incoming).addAll(outgoing).addAll(definitions);
  }

  Tag shape() {
    return shape;
  }
}
