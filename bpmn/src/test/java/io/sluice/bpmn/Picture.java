package io.sluice.bpmn;

import io.camunda.zeebe.model.bpmn.BpmnModelInstance;
import io.camunda.zeebe.model.bpmn.instance.BoundaryEvent;
import io.camunda.zeebe.model.bpmn.instance.ParallelGateway;
import io.camunda.zeebe.model.bpmn.instance.SequenceFlow;
import io.camunda.zeebe.model.bpmn.instance.SubProcess;
import io.camunda.zeebe.model.bpmn.instance.bpmndi.BpmnEdge;
import io.camunda.zeebe.model.bpmn.instance.bpmndi.BpmnLabel;
import io.camunda.zeebe.model.bpmn.instance.bpmndi.BpmnShape;
import io.camunda.zeebe.model.bpmn.instance.dc.Bounds;
import io.camunda.zeebe.model.bpmn.instance.di.Waypoint;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;

/** Finds what would make a diagram hard to read. */
final class Picture {
  private record Area(String id, Rectangle2D inside, String host) {}

  private record Segment(String id, String source, String target, Line2D line) {}

  private Picture() {}

  static List<String> faults(BpmnModelInstance model) {
    List<Area> areas = areas(model);
    List<Segment> segments = segments(model);
    List<String> faults = new ArrayList<>();
    for (Area area : areas) {
      areas.stream()
          .filter(other -> !other.equals(area) && other.inside().intersects(area.inside()))
          .filter(other -> !other.host().equals(area.id()) && !area.host().equals(other.id()))
          .forEach(other -> faults.add(area.id() + " overlaps " + other.id()));
    }
    for (Segment segment : segments) {
      Line2D line = segment.line();
      if (line.getX1() != line.getX2() && line.getY1() != line.getY2()) {
        faults.add(segment.id() + " is slanted");
      }
      areas.stream()
          .filter(area -> line.intersects(area.inside()))
          .forEach(area -> faults.add(segment.id() + " runs through " + area.id()));
      // Flows to one target may share their last stretch, and those of a fork their first.
      segments.stream()
          .filter(
              other ->
                  !other.target().equals(segment.target())
                      && !other.source().equals(segment.source())
                      && line.intersectsLine(other.line()))
          .forEach(
              other ->
                  faults.add(
                      segment.id()
                          + (isUpright(line) == isUpright(other.line())
                              ? " runs along "
                              : " crosses ")
                          + other.id()));
    }
    return faults;
  }

  private static boolean isUpright(Line2D line) {
    return line.getX1() == line.getX2();
  }

  private static List<Area> areas(BpmnModelInstance model) {
    List<Area> areas = new ArrayList<>();
    for (BpmnShape shape : model.getModelElementsByType(BpmnShape.class)) {
      var element = shape.getBpmnElement();
      if (!(element instanceof SubProcess)) {
        String host = element instanceof BoundaryEvent event ? event.getAttachedTo().getId() : "";
        areas.add(new Area(element.getId(), inside(shape.getBounds()), host));
      }
    }
    for (BpmnLabel label : model.getModelElementsByType(BpmnLabel.class)) {
      String owner = label.getParentElement().getAttributeValue("bpmnElement");
      areas.add(new Area("the label of " + owner, inside(label.getBounds()), ""));
    }
    return areas;
  }

  private static Rectangle2D inside(Bounds box) {
    return new Rectangle2D.Double(
        box.getX() + 1, box.getY() + 1, box.getWidth() - 2, box.getHeight() - 2);
  }

  private static List<Segment> segments(BpmnModelInstance model) {
    List<Segment> segments = new ArrayList<>();
    for (BpmnEdge edge : model.getModelElementsByType(BpmnEdge.class)) {
      SequenceFlow flow = (SequenceFlow) edge.getBpmnElement();
      List<Waypoint> points = List.copyOf(edge.getWaypoints());
      for (int i = 1; i < points.size(); i++) {
        Waypoint from = points.get(i - 1);
        Waypoint to = points.get(i);
        Line2D line = new Line2D.Double(from.getX(), from.getY(), to.getX(), to.getY());
        segments.add(
            new Segment(
                flow.getId(),
                flow.getSource() instanceof ParallelGateway fork ? fork.getId() : flow.getId(),
                flow.getTarget().getId(),
                line));
      }
    }
    return segments;
  }
}
