package io.sluice.bpmn;

import static io.sluice.bpmn.Variables.CONNECTION;
import static io.sluice.bpmn.Variables.RUN_ID;

import io.sluice.core.mapping.CheckStep;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.OnFailure;
import io.sluice.core.mapping.RunStep;
import io.sluice.core.mapping.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Draws one step on a track: its gateway, its task, and the loop that awaits a retry. */
final class StepDrawing {
  static final String SERVICE_TASK = "serviceTask";
  static final String CALL_ACTIVITY = "callActivity";
  static final int RETRY_LANE = Track.LINE + 150;

  /** Below all that a step with a retry has. */
  static final int BELOW_RETRIES = RETRY_LANE + 80;

  private final Diagram diagram;
  private final Track track;
  private final List<Exit> skips = new ArrayList<>();
  private final List<Node> endings;
  private final Node failed;
  private final @Nullable Node dryRun;

  /**
   * @param condition the FEEL that decides whether the step runs; null if it always does
   * @param undecided the FEEL for whether its {@code when} gave no answer; null if it has none
   */
  StepDrawing(
      Diagram diagram,
      Track track,
      Step step,
      @Nullable String condition,
      @Nullable String undecided) {
    this.diagram = diagram;
    this.track = track;
    String id = "step." + step.name();
    if (condition != null) {
      // A label breaks a longer name in mid-word, and the task beside it gives the name anyway.
      String subject = step.name().length() > 13 ? "this step" : step.name();
      skips.add(track.skipUnless(id + ".when", "Run " + subject + "?", condition));
    }
    Node again = step.onFailure() == OnFailure.SUSPEND ? track.merge(id + ".try") : null;
    if (again != null) {
      track.leaveRoom(10);
    }
    Node task = stepTask(step, id + ".task");
    if (undecided != null) {
      task.input(Variables.UNDECIDED, undecided);
    }
    failed = track.failureOf(task);
    endings = List.of(task, failed);
    for (Node ending : endings) {
      // An engine reads and writes the variable in one move, so no branch loses another's result.
      ending.output(
          Variables.STEPS, "context put(steps, %s, result)".formatted(Feel.string(step.name())));
      ending.keeps(Variables.STATUS);
    }
    dryRun = again == null ? null : suspend(step, again);
  }

  /** The flow that passes over the step, if it has a condition. */
  List<Exit> skips() {
    return skips;
  }

  /** The task, and the event that catches its failure. */
  List<Node> endings() {
    return endings;
  }

  Node failed() {
    return failed;
  }

  /** The flow of a failure that is not retried, as far as a lane. */
  Exit failure(int lane) {
    return dryRun == null
        ? Exit.toLane(failed, lane)
        : Exit.toLane(dryRun, lane).when("yes", "mode = \"dry_run\"");
  }

  private Node stepTask(Step step, String id) {
    String name = Feel.string(step.name());
    if (step instanceof LoadStep load) {
      boolean reviewed = load.errors().review() != null;
      Node call =
          track
              .task(CALL_ACTIVITY, id, (reviewed ? "Load and review " : "Load ") + step.name())
              .calls(
                  reviewed ? ProcessIds.REVIEW : ProcessIds.of(load.strategy()),
                  /* withAllVariables= */ false)
              .input(RUN_ID, RUN_ID)
              .input(CONNECTION, CONNECTION)
              .input(Variables.STEP, name);
      return reviewed
          ? call.input(Variables.STRATEGY, Feel.string(load.strategy().keyword()))
          : call;
    }
    return track
        .task(
            SERVICE_TASK,
            id,
            step instanceof RunStep run
                ? "Run mapping " + run.mapping()
                : (step instanceof CheckStep ? "Check " : "Run SQL ") + step.name())
        .job(JobTypes.SQL)
        .input(Variables.STEP, name);
  }

  /** A dry run stops instead, because a suspended one would stand in the way of the next run. */
  private Node suspend(Step step, Node again) {
    String id = "step." + step.name();
    int x = failed.box().x();
    int y = track.lane(RETRY_LANE);
    Node gateway =
        diagram
            .add("exclusiveGateway", id + ".dry", new Box(x, y, Track.GATEWAY, Track.GATEWAY))
            .named("Dry run?")
            .labelAt(x + 60, y);
    Node wait =
        diagram
            .add(
                SERVICE_TASK,
                id + ".suspend",
                new Box(again.box().x(), y, Track.TASK_WIDTH, Track.TASK_HEIGHT))
            .named("Await a retry")
            .job(JobTypes.SUSPEND)
            .input(Variables.STEP, Feel.string(step.name()));
    diagram.connect(Exit.down(failed), gateway);
    diagram.connect(Exit.left(gateway).otherwise("no"), wait);
    diagram.connect(Exit.up(wait), again);
    track.leaveRoom(40);
    return gateway;
  }
}
