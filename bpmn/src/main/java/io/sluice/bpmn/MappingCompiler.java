package io.sluice.bpmn;

import static io.sluice.bpmn.RunModel.SKIP_TO;

import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.mapping.Step;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a mapping into laid-out BPMN. The same mapping always gives the same bytes. */
public final class MappingCompiler {
  private MappingCompiler() {}

  /** The process that runs the mapping. */
  public static Resource compile(Mapping mapping) {
    return run(
        mapping,
        model -> {
          steps(mapping, model);
          if (!mapping.post().isEmpty()
              && (mapping.order().isSideBySide() || mayDeleteLater(mapping))) {
            model.readStatus();
          }
        });
  }

  /** The process that takes up the mapping's open rows alone. */
  public static Resource compileReplay(Mapping mapping) {
    RunModel model = replay(mapping);
    List<Step> steps = replayedSteps(mapping);
    for (int i = 0; i < steps.size(); i++) {
      model.step(steps.get(i), null, null, i == steps.size() - 1);
    }
    return endReplay(model);
  }

  /** All that the mapping's models say of its steps. */
  static List<Resource> stepsOf(Mapping mapping) {
    RunModel model = new RunModel(mapping, "steps", "steps", "Started", 0);
    steps(mapping, model);
    return List.of(model.end("End"), compileReplay(mapping));
  }

  private static void steps(Mapping mapping, RunModel model) {
    if (mapping.order().isSideBySide()) {
      model.branches();
      model.endSteps();
      return;
    }
    List<Step> steps = mapping.steps();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      boolean last = i == steps.size() - 1;
      model.step(step, condition(mapping, step, last), undecided(mapping, step), last);
    }
    model.endSteps();
  }

  /**
   * Whether a delete may have to be tried again after the last step. Without {@code post}, the job
   * that ends the run does that.
   */
  private static boolean mayDeleteLater(Mapping mapping) {
    return mapping.steps().stream()
        .limit(mapping.steps().size() - 1L)
        .anyMatch(
            step ->
                step instanceof LoadStep load
                    && (load.deleteMissing() || load.deleteWhen() != null));
  }

  static List<Step> replayedSteps(Mapping mapping) {
    return mapping.steps().stream()
        .filter(step -> step instanceof LoadStep || (step instanceof SqlStep sql && sql.onReplay()))
        .toList();
  }

  /** The process that runs the mapping, with a drawn model in place of its steps. */
  static Resource compileAround(Mapping mapping, String drawnProcessId) {
    return run(
        mapping,
        model -> {
          model.drawnSteps(drawnProcessId);
          model.endSteps();
          if (!mapping.post().isEmpty()) {
            model.readStatus();
          }
        });
  }

  static Resource compileReplayAround(Mapping mapping, String drawnProcessId) {
    RunModel model = replay(mapping);
    model.drawnSteps(drawnProcessId);
    return endReplay(model);
  }

  private static Resource run(Mapping mapping, Consumer<RunModel> steps) {
    boolean sideBySide = mapping.order().isSideBySide();
    RunModel model =
        new RunModel(
            mapping,
            ProcessIds.of(mapping.name()),
            mapping.name(),
            "Run requested",
            sideBySide ? new Branches(mapping).depth() : 0);
    String message = mapping.triggers().message();
    if (message != null) {
      model.startByMessage(
          Feel.requireWritable(message, mapping.origin().at("triggers", "message")));
    }
    Node begin = model.begin("Begin the run");
    if (sideBySide) {
      begin.keeps(Variables.STEPS_SKIPPED, Variables.STEPS_FORCED);
    } else {
      begin.output(SKIP_TO, Variables.FROM);
    }
    if (!mapping.documents().isEmpty()) {
      begin.input(
          Variables.DOCUMENTS,
          mapping.documents().stream()
              .map(name -> "%s: `%s`".formatted(Feel.string(name), name))
              .collect(Collectors.joining(", ", "{", "}")));
    }
    if (mapping.pre() != null) {
      model.pre(mapping.pre());
    }
    steps.accept(model);
    for (int i = 0; i < mapping.post().size(); i++) {
      model.post(mapping.post().get(i), i + 1);
    }
    return model.end("End the run");
  }

  private static RunModel replay(Mapping mapping) {
    RunModel model =
        new RunModel(
            mapping,
            ProcessIds.replayOf(mapping.name()),
            mapping.name() + " (replay)",
            "Replay requested",
            0);
    model.begin("Begin the replay").header(Headers.REPLAY, "true");
    return model;
  }

  private static Resource endReplay(RunModel model) {
    model.endSteps();
    return model.end("End the replay");
  }

  /** {@code --from} overrules {@code when}, and cannot skip the last step. */
  private static @Nullable String condition(Mapping mapping, Step step, boolean last) {
    String startsHere = SKIP_TO + " = " + Feel.string(step.name());
    String when = step.when();
    if (when == null) {
      return last ? null : SKIP_TO + " = null or " + startsHere;
    }
    return "%s or (%s = null and %s)"
        .formatted(startsHere, SKIP_TO, new Condition(mapping, step, when).entersStep());
  }

  private static @Nullable String undecided(Mapping mapping, Step step) {
    String when = step.when();
    return when == null
        ? null
        : "%s = null and %s".formatted(SKIP_TO, new Condition(mapping, step, when).isUndecided());
  }
}
