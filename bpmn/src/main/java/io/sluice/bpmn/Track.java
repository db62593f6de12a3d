package io.sluice.bpmn;

import java.util.Arrays;
import java.util.List;

/**
 * Lays a process out from left to right along one line. A skipped task is passed above the line and
 * failures are handled below it, so no two flows cross.
 */
final class Track {
  static final int LINE = 200;
  static final int SKIP_LANE = LINE - 90;
  static final int FAILURE_LANE = LINE + 110;
  static final int TASK_HEIGHT = 80;
  static final int TASK_WIDTH = 110;
  static final int GATEWAY = 50;
  static final int EVENT = 36;
  private static final int GAP = 50;

  private final Diagram diagram;
  private final int line;
  private Exit open;
  private int room;

  /** Starts with the plain start event. */
  Track(Diagram diagram, String startName) {
    this.diagram = diagram;
    this.line = LINE;
    Node start = diagram.add("startEvent", "run.start", new Box(180, LINE, EVENT, EVENT));
    open = Exit.right(start.named(startName).labelBelow());
  }

  /** A branch at another height, whose first node takes this flow and stands right of {@code x}. */
  Track(Diagram diagram, int line, int x, Exit open) {
    this.diagram = diagram;
    this.line = line;
    this.open = open;
    this.room = x - open.source().box().right().x();
  }

  /** The height on this track of a lane that is given for the main one. */
  int lane(int ofMainLine) {
    return ofMainLine - LINE + line;
  }

  /** The node at which the track ends so far. */
  Node last() {
    return open.source();
  }

  /** Goes on from a node that a branch has brought back to this track's line. */
  void goOnFrom(Node node) {
    open = Exit.right(node);
  }

  Node parallel(String id) {
    return append("parallelGateway", id, GATEWAY, GATEWAY);
  }

  /** The flow with which the track would go on. */
  Exit open() {
    return open;
  }

  /** A task that is wide enough for the longest word of its name. */
  Node task(String kind, String id, String name) {
    int longestWord = Arrays.stream(name.split(" ")).mapToInt(String::length).max().orElse(0);
    int width = Math.min(Math.max(TASK_WIDTH, 8 * longestWord + 20), 300);
    return append(kind, id, width, TASK_HEIGHT).named(name);
  }

  Node event(String kind, String id, String name) {
    return append(kind, id, EVENT, EVENT).named(name).labelBelow();
  }

  /** A gateway that the line leaves on this condition. The caller draws its other flows. */
  Node question(String id, String name, String answer, String condition) {
    Node gateway = append("exclusiveGateway", id, GATEWAY, GATEWAY).named(name);
    open = open.when(answer, condition);
    return gateway;
  }

  /** A yes-or-no gateway. Returns the flow for no, which passes above what follows. */
  Exit skipUnless(String id, String name, String condition) {
    return Exit.toLane(question(id, name, "yes", condition).labelBelow(), lane(SKIP_LANE))
        .otherwise("no");
  }

  Node merge(String id) {
    return append("exclusiveGateway", id, GATEWAY, GATEWAY);
  }

  /** Brings these flows, if there are any, back to the line. */
  void join(String id, List<Exit> exits) {
    if (!exits.isEmpty()) {
      Node merge = merge(id);
      exits.forEach(exit -> diagram.connect(exit, merge));
    }
  }

  /** The boundary event that catches a task's failure. */
  Node failureOf(Node task) {
    Box box = new Box(task.box().right().x() - 25, task.box().bottom().y(), EVENT, EVENT);
    return diagram
        .add("boundaryEvent", task.id() + ".failed", box)
        .named("Failed")
        .labelAt(box.x() - 28, box.y() + 30)
        .with("attachedToRef", task.id())
        .catches("error", diagram.error(ErrorCodes.STEP_FAILED));
  }

  /** Leaves this much more room before the next node. */
  void leaveRoom(int width) {
    room = width;
  }

  private Node append(String kind, String id, int width, int height) {
    int x = open.source().box().right().x() + GAP + room + width / 2;
    room = 0;
    Node node = diagram.add(kind, id, new Box(x, line, width, height));
    diagram.connect(open, node);
    open = Exit.right(node);
    return node;
  }
}
