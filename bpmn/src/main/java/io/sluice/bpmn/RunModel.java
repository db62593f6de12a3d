package io.sluice.bpmn;

import static io.sluice.bpmn.StepDrawing.CALL_ACTIVITY;
import static io.sluice.bpmn.StepDrawing.SERVICE_TASK;
import static io.sluice.bpmn.Track.EVENT;
import static io.sluice.bpmn.Track.FAILURE_LANE;
import static io.sluice.bpmn.Track.LINE;
import static io.sluice.bpmn.Track.SKIP_LANE;
import static io.sluice.bpmn.Variables.CONNECTION;
import static io.sluice.bpmn.Variables.RUN_ID;
import static io.sluice.bpmn.Variables.STATUS;
import static io.sluice.bpmn.Variables.STEPS;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.OnFailure;
import io.sluice.core.mapping.Post;
import io.sluice.core.mapping.Pre;
import io.sluice.core.mapping.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Draws the parts of a run's model, in the order in which they are called. Every element id has a
 * dot, so none can be a mapping's name.
 */
final class RunModel {
  /** The step that {@code --from} names, until the run has reached it. */
  static final String SKIP_TO = "skipTo";

  private static final Pattern FINGERPRINT = Pattern.compile(fingerprintHeader("(\\w+)"));

  private final Mapping mapping;
  private final Diagram diagram;
  private final Track track;
  private final int stopLane;

  /** The flows that pass over the remaining steps. */
  private final List<Exit> stops = new ArrayList<>();

  /**
   * @param depth how far below the main line the lowest branch lies
   */
  RunModel(Mapping mapping, String processId, String name, String startName, int depth) {
    this.mapping = mapping;
    diagram = new Diagram(processId, name);
    track = new Track(diagram, startName);
    boolean retries = mapping.steps().stream().anyMatch(s -> s.onFailure() == OnFailure.SUSPEND);
    stopLane = depth + (retries ? StepDrawing.BELOW_RETRIES : FAILURE_LANE + 40);
  }

  void startByMessage(String message) {
    Node start =
        diagram
            .add("startEvent", "run.triggered", new Box(180, FAILURE_LANE, EVENT, EVENT))
            .named("Message received")
            .labelBelow()
            .catches("message", diagram.message(message));
    track.join("run.started", List.of(Exit.right(start)));
  }

  Node begin(String name) {
    return track
        .task(SERVICE_TASK, "run.begin", name)
        .job(JobTypes.BEGIN)
        .header(Headers.MODEL, "")
        .input(Variables.MAPPING, Feel.string(mapping.name()))
        .keeps(RUN_ID, CONNECTION, Variables.MODE, Variables.PARAMS, STEPS, STATUS);
  }

  void pre(Pre pre) {
    Node task =
        track
            .task(SERVICE_TASK, "pre.sql", "Run the pre SQL")
            .job(JobTypes.SQL)
            .header(Headers.HOOK, Headers.PRE);
    Set<String> columns = Conditions.preColumns(mapping);
    if (!columns.isEmpty()) {
      task.header(Headers.COLUMNS, Json.write(columns));
    }
    Node failed = track.failureOf(task);
    task.output("pre", "{status: result.status, result: row}").keeps(STATUS);
    failed.output("pre", "{status: \"error\", result: null}").keeps(STATUS);
    if (pre.runSteps() == Pre.RunSteps.ON_SUCCESS) {
      stops.add(Exit.toLane(failed, stopLane));
      return;
    }
    track.join("pre.ended", List.of(Exit.toLane(failed, FAILURE_LANE)));
    if (pre.runSteps() == Pre.RunSteps.ON_ERROR) {
      // A dry run skips pre, and still gives the steps' counts.
      Node gateway =
          track.question("pre.gate", "Pre SQL succeeded?", "no", "pre.status != \"success\"");
      stops.add(Exit.toLane(gateway.labelAbove(), stopLane).otherwise("yes"));
    }
  }

  /**
   * @param condition the FEEL that decides whether the step runs; null if it always does
   * @param undecided the FEEL for whether its {@code when} gave no answer; null if it has none
   */
  void step(Step step, @Nullable String condition, @Nullable String undecided, boolean last) {
    StepDrawing drawn = new StepDrawing(diagram, track, step, condition, undecided);
    if (condition != null && !last) {
      drawn.endings().forEach(ending -> ending.output(SKIP_TO, "null"));
    }
    List<Exit> bypasses = new ArrayList<>(drawn.skips());
    if (step.onFailure() == OnFailure.CONTINUE) {
      bypasses.add(drawn.failure(last ? stopLane : FAILURE_LANE));
    } else {
      stops.add(drawn.failure(stopLane));
    }
    if (last) {
      stops.addAll(bypasses);
    } else {
      track.join("step." + step.name() + ".ended", bypasses);
    }
  }

  /** All steps, side by side. */
  void branches() {
    new Branches(mapping).draw(diagram, track);
  }

  /** One call in place of all steps. The drawn model sees all of the run's variables. */
  void drawnSteps(String processId) {
    Node call =
        track
            .task(CALL_ACTIVITY, "steps.drawn", "Run the drawn steps")
            .calls(processId, /* withAllVariables= */ true);
    stops.add(Exit.toLane(track.failureOf(call), stopLane));
  }

  /**
   * A drawn model may have caught a failure without passing the status on, and of two branches the
   * last to set it may have read it first.
   */
  void readStatus() {
    track.task(SERVICE_TASK, "run.status", "Read the status so far").job(JobTypes.STATUS);
  }

  void endSteps() {
    track.join("steps.ended", stops);
  }

  void post(Post post, int number) {
    String id = "post." + number;
    List<String> statuses = statusesOf(post);
    List<Exit> bypasses = new ArrayList<>();
    if (!statuses.isEmpty()) {
      bypasses.add(
          track.skipUnless(
              id + ".when",
              "Status is " + String.join(" or ", statuses) + "?",
              statuses.stream()
                  .map(status -> "status = " + Feel.string(status))
                  .collect(Collectors.joining(" or "))));
    }
    String name = mapping.post().size() == 1 ? "Run the post SQL" : "Run post SQL " + number;
    Node task =
        track
            .task(SERVICE_TASK, id + ".sql", name)
            .job(JobTypes.SQL)
            .header(Headers.HOOK, Headers.POST)
            .header(Headers.NUMBER, Integer.toString(number))
            .keeps(STATUS);
    bypasses.add(Exit.toLane(track.failureOf(task).keeps(STATUS), FAILURE_LANE));
    track.join(id + ".ended", bypasses);
  }

  /** Empty for a post that always runs. */
  private static List<String> statusesOf(Post post) {
    return post.when().contains(Post.When.ALWAYS)
        ? List.of()
        : post.when().stream().sorted().map(when -> when.keyword().replace("on_", "")).toList();
  }

  Resource end(String name) {
    track.task(SERVICE_TASK, "run.end", name).job(JobTypes.END);
    Node gateway =
        track.question("run.outcome", "Which status?", "success", "status = \"success\"");
    gateway.labelAt(gateway.box().x() - 46, LINE - 56);
    track.leaveRoom(40);
    int x = track.event("endEvent", "run.succeeded", "Run succeeded").box().x();
    diagram.connect(
        Exit.toLane(gateway, SKIP_LANE).when("warning", "status = \"warning\""),
        outcome("run.warned", "Run warned", x, SKIP_LANE));
    diagram.connect(
        Exit.toLane(gateway, FAILURE_LANE).otherwise("error"),
        outcome("run.failed", "Run failed", x, FAILURE_LANE));
    Resource model = diagram.finish();
    String fingerprint = Digests.shortHash(model.text(), 16);
    return new Resource(
        model.name(), model.text().replace(fingerprintHeader(""), fingerprintHeader(fingerprint)));
  }

  static String fingerprintOf(Resource generated) {
    return FINGERPRINT.matcher(generated.text()).results().findFirst().orElseThrow().group(1);
  }

  /** As it stands in the XML, where no text of a user can look the same: its quotes are escaped. */
  private static String fingerprintHeader(String fingerprint) {
    return "key=\"%s\" value=\"%s\"".formatted(Headers.MODEL, fingerprint);
  }

  private Node outcome(String id, String name, int x, int y) {
    return diagram.add("endEvent", id, new Box(x, y, EVENT, EVENT)).named(name).labelBelow();
  }
}
