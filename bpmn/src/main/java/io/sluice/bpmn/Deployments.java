package io.sluice.bpmn;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.mapping.Strategies;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The models to deploy. Send each in a request of its own: Camunda gives every resource of a
 * request a new version when one of them has changed.
 */
public final class Deployments {
  private final Path folder;
  private final List<DrawnModel> drawn;
  private final Map<String, DrawnModel> byProcessId = new HashMap<>();

  private Deployments(ProjectFolder project) {
    folder = project.path();
    drawn = DrawnModel.allIn(project.path());
    for (DrawnModel model : drawn) {
      for (String processId : model.processIds()) {
        DrawnModel other = byProcessId.putIfAbsent(processId, model);
        if (other != null) {
          throw SluiceException.invalid(
              "%s and %s both have the process id '%s'. Change one of the ids, or remove one file."
                  .formatted(other.name(), model.name(), processId));
        }
        if (shippedIds().contains(processId) || processId.equals(ProcessIds.REVIEW)) {
          throw SluiceException.invalid(
              "%s has the process id '%s', which is one of Sluice's own. Change the id."
                  .formatted(model.name(), processId));
        }
      }
    }
  }

  /** Sluice's own models, those of every mapping, and the project's {@code bpmn/*.bpmn}. */
  public static List<Resource> of(ProjectFolder project) {
    return new Deployments(project).all(project.mappingNames().stream().map(project::mapping));
  }

  /** Only what it takes to run or replay one mapping. A fault in another does not matter. */
  public static List<Resource> of(ProjectFolder project, Mapping mapping) {
    Deployments models = new Deployments(project);
    if (models.replace(mapping)) {
      // A drawn model may call any other.
      return models.all(
          project.mappingNames().stream()
              .map(name -> name.equals(mapping.name()) ? mapping : project.mapping(name)));
    }
    List<String> strategies =
        mapping.loadSteps().stream()
            .map(step -> ProcessIds.of(step.strategy()))
            .distinct()
            .toList();
    return inOrder(strategies, List.of(), models.neededBy(mapping).toList());
  }

  /**
   * Whether the model with this {@link Headers#MODEL} is one that the mapping gives as it is now.
   */
  public static boolean isCurrent(ProjectFolder project, Mapping mapping, String fingerprint) {
    Deployments models = new Deployments(project);
    // Where an edited copy stands in for a model, it has that model's fingerprint.
    List<Resource> generated = models.generatedFor(mapping);
    return generated.stream().map(RunModel::fingerprintOf).anyMatch(fingerprint::equals)
        || processIds(mapping)
            .anyMatch(
                id ->
                    models.byProcessId.containsKey(id)
                        && models.byProcessId.get(id).follows(id, fingerprint));
  }

  /** Whether an instance of the one mapping's models can take the steps of the other. */
  public static boolean haveSameSteps(Mapping one, Mapping other) {
    return MappingCompiler.stepsOf(one).equals(MappingCompiler.stepsOf(other));
  }

  /** Refuses a drawn model that no longer does what the mapping says. */
  public static void check(ProjectFolder project, Mapping mapping) {
    var unused = new Deployments(project).generatedFor(mapping);
  }

  /** Whether a file of the project takes the place of the mapping's model, or of its replay's. */
  public static boolean isDrawn(ProjectFolder project, Mapping mapping) {
    return new Deployments(project).replace(mapping);
  }

  /** The drawn model with this id, if it has tasks besides the mapping's steps. */
  public static Optional<String> withOtherWork(
      ProjectFolder project, Mapping mapping, String processId) {
    return Optional.ofNullable(new Deployments(project).byProcessId.get(processId))
        .filter(model -> !model.runsOnly(processId, mapping.name()))
        .map(DrawnModel::name);
  }

  /** The models that are the same in every project. */
  public static List<Resource> shipped() {
    return inOrder(shippedIds(), List.of(), List.of());
  }

  private static List<String> shippedIds() {
    return Stream.concat(
            Strategies.keywords().stream().map(ProcessIds::ofStrategy),
            Stream.of(ProcessIds.STEP, ProcessIds.RUN))
        .toList();
  }

  private static List<Resource> inOrder(
      List<String> shippedIds, List<DrawnModel> drawn, List<Resource> generated) {
    List<Resource> resources = new ArrayList<>();
    for (String id : shippedIds) {
      resources.add(Resource.shipped(id + ".bpmn", id.substring(id.indexOf('.') + 1) + ".bpmn"));
    }
    drawn.forEach(model -> resources.add(model.resource()));
    resources.addAll(generated.stream().distinct().toList());
    return List.copyOf(resources);
  }

  private static Stream<String> processIds(Mapping mapping) {
    return Stream.of(ProcessIds.of(mapping.name()), ProcessIds.replayOf(mapping.name()));
  }

  private boolean replace(Mapping mapping) {
    return processIds(mapping).anyMatch(byProcessId::containsKey);
  }

  private List<Resource> all(Stream<Mapping> mappings) {
    return inOrder(
        shippedIds(),
        drawn,
        Stream.concat(Forms.allIn(folder).stream(), mappings.flatMap(this::neededBy)).toList());
  }

  private Stream<Resource> neededBy(Mapping mapping) {
    return Stream.concat(
        mapping.hasReviews() ? Stream.of(Forms.ofReview(), reviewModel()) : Stream.empty(),
        generatedFor(mapping).stream());
  }

  static Resource reviewModel() {
    return Resource.shipped(ProcessIds.REVIEW + ".bpmn", "review.bpmn");
  }

  private List<Resource> generatedFor(Mapping mapping) {
    return Stream.concat(
            generated(
                mapping,
                ProcessIds.of(mapping.name()),
                MappingCompiler::compile,
                MappingCompiler::compileAround),
            generated(
                mapping,
                ProcessIds.replayOf(mapping.name()),
                MappingCompiler::compileReplay,
                MappingCompiler::compileReplayAround))
        .toList();
  }

  /**
   * A drawn model that does not begin a run itself is called from a frame that does, and the frame
   * takes its id. So whoever starts that id gets one run, from its beginning to its end.
   */
  private Stream<Resource> generated(
      Mapping mapping,
      String processId,
      Function<Mapping, Resource> whole,
      BiFunction<Mapping, String, Resource> frame) {
    DrawnModel model = byProcessId.get(processId);
    if (model == null) {
      return Stream.of(whole.apply(mapping));
    }
    if (model.beginsRun(processId)) {
      Drift.refuseInCopy(model, processId, mapping, whole.apply(mapping));
      return Stream.empty();
    }
    Drift.refuseInDrawing(
        model, drawn, mapping, processId.equals(ProcessIds.replayOf(mapping.name())));
    String inner = processId + ".drawn-steps";
    model.rename(processId, inner);
    return Stream.of(frame.apply(mapping, inner));
  }
}
