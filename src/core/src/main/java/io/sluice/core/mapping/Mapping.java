package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user wrote in {@code mappings/NAME.yaml}, with defaults filled in.
 *
 * @param text the whole file, from which {@link MappingReader} gives this mapping again
 * @param connection of all targets; null means the project's only one, see {@link
 *     ProjectSettings#connectionOf}
 * @param steps in an order in which they can run one by one
 * @param once by the name of each step that reads any file only once
 * @param undo for how long after its end a run can be undone; null means not at all
 */
public record Mapping(
    String name,
    String text,
    Origin origin,
    @Nullable String connection,
    Map<String, Parameter> params,
    @Nullable Pre pre,
    Map<String, FlowNode> flow,
    List<Step> steps,
    List<Post> post,
    Triggers triggers,
    Map<String, Once> once,
    FormerNames formerNames,
    @Nullable Duration undo,
    StepOrder order) {

  public Mapping {
    params = Copies.ordered(params);
    flow = Copies.ordered(flow);
    steps = List.copyOf(steps);
    post = List.copyOf(post);
    once = Map.copyOf(once);
  }

  /** The step of that name; an unknown name is invalid usage. */
  public Step step(String name) {
    for (Step step : steps) {
      if (step.name().equals(name)) {
        return step;
      }
    }
    throw SluiceException.invalid(
        "Mapping '%s' has no step '%s'. %s"
            .formatted(
                this.name,
                name,
                Suggestions.suggest(name, steps.stream().map(Step::name).toList())));
  }

  /** The variables that hold the references of its documents. Each is a parameter too. */
  public List<String> documents() {
    return DocumentParameters.sourcesOf(steps).map(Source.File::path).distinct().toList();
  }

  public FlowGraph graph() {
    return new FlowGraph(flow);
  }

  /** The nodes whose rows reach a step, each after its inputs. */
  public List<FlowNode> nodesOf(LoadStep step) {
    return graph().behind(step.source());
  }

  /** A step's source, and those of its nodes. */
  public Stream<Source> sourcesOf(LoadStep step) {
    return Stream.concat(Stream.of(step.source()), graph().sourcesBehind(step.source()));
  }

  /** What its steps and nodes read of files. */
  public Stream<Source.File> files() {
    return Stream.concat(
            loadSteps().stream().map(LoadStep::source),
            flow.values().stream().flatMap(FlowGraph::sourceOf))
        .flatMap(Source::files);
  }

  /** The steps that have had their turn when this one begins. */
  public List<Step> stepsBefore(Step step) {
    Set<String> before = Set.copyOf(order.before(step.name()));
    return steps.stream().filter(other -> before.contains(other.name())).toList();
  }

  public List<RunStep> runSteps() {
    return steps.stream().filter(RunStep.class::isInstance).map(RunStep.class::cast).toList();
  }

  public boolean hasReviews() {
    return loadSteps().stream().anyMatch(step -> step.errors().review() != null);
  }

  public List<CheckStep> checkSteps() {
    return steps.stream().filter(CheckStep.class::isInstance).map(CheckStep.class::cast).toList();
  }

  public List<LoadStep> loadSteps() {
    return steps.stream().filter(LoadStep.class::isInstance).map(LoadStep.class::cast).toList();
  }
}
