package io.sluice.bpmn;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.OnFailure;
import io.sluice.core.mapping.Step;
import java.util.List;

/** Refuses a drawn model that would leave part of its mapping out without a word. */
final class Drift {
  private Drift() {}

  /** For an edited copy of a generated model. */
  static void refuseInCopy(DrawnModel copy, String processId, Mapping mapping, Resource generated) {
    String fingerprint = RunModel.fingerprintOf(generated);
    if (!copy.follows(processId, fingerprint)) {
      throw SluiceException.invalid(
          "%s replaces the model of '%s', but was not made from the steps, conditions, pre, post and message trigger that the mapping has now. Edit a new copy from `sluice bpmn %s%s`. Or carry the changes over, and then set the header '%s' of its first task to %s."
              .formatted(
                  copy.name(),
                  mapping.name(),
                  mapping.name(),
                  processId.equals(ProcessIds.of(mapping.name())) ? "" : " --replay",
                  Headers.MODEL,
                  fingerprint));
    }
  }

  /**
   * For a drawing of the steps alone.
   *
   * @param all the project's models, any of which the drawing may call
   */
  static void refuseInDrawing(
      DrawnModel drawing, List<DrawnModel> all, Mapping mapping, boolean replay) {
    for (Step step : replay ? MappingCompiler.replayedSteps(mapping) : mapping.steps()) {
      if (all.stream().noneMatch(model -> model.mayRun(mapping.name(), step.name()))) {
        throw step.origin()
            .invalid(
                "%s replaces the steps of '%s', and has no task for step '%s', which would never run. Draw it, or remove the step."
                    .formatted(drawing.name(), mapping.name(), step.name()));
      }
      boolean after = step.origin().children().containsKey("after");
      if (!replay && (step.when() != null || after || step.onFailure() != OnFailure.STOP)) {
        String key = step.when() != null ? "when" : after ? "after" : "on_failure";
        throw step.origin()
            .at(key)
            .invalid(
                "%s replaces the steps of '%s', so the '%s' of step '%s' would have no effect. Draw it there, and remove it here."
                    .formatted(drawing.name(), mapping.name(), key, step.name()));
      }
    }
  }
}
