package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out which files each step reads only once. */
final class OnceReader {
  private final Section mapping;
  private final List<LoadStep> steps;
  private final FlowGraph graph;
  private final @Nullable String trigger;

  /** A file source, with the YAML that it was read from. */
  private record Written(Source.File file, Value yaml, @Nullable FlowNode node) {
    @Nullable Value once() {
      Value once = yaml.entries().get("once");
      return once == null || once.isNull() ? null : once;
    }
  }

  OnceReader(Section mapping, List<LoadStep> steps, FlowGraph graph, @Nullable String trigger) {
    this.mapping = mapping;
    this.steps = steps;
    this.graph = graph;
    this.trigger = trigger;
  }

  /** Whether the value of the key {@code once} turns it on. */
  static boolean isOn(Value once) {
    return once.isMap() || once.flag();
  }

  /** By the step's name, for those that read any file once. */
  Map<String, Once> read() {
    Map<String, Once> byStep = new HashMap<>();
    for (LoadStep step : steps) {
      Set<Source.File> files = new HashSet<>();
      List<String> per = null;
      for (Written source : fileSources(step)) {
        Value once = source.once();
        if (once == null ? isImplied(step, source) : source.file().once()) {
          files.add(source.file());
        }
        if (once != null && once.isMap()) {
          per = per == null ? new ArrayList<>() : per;
          per.addAll(once.section("per").required("per").each(Value::text));
        }
      }
      if (!files.isEmpty()) {
        byStep.put(step.name(), new Once(files, per));
      }
    }
    return byStep;
  }

  private boolean isImplied(LoadStep step, Written source) {
    boolean landsHere =
        trigger != null
            && (overlap(trigger, source.file().path())
                || (isGlob(source.file().path()) && fileSources(step).size() == 1));
    // A step that replaces rows needs all its files, and reading them again doubles nothing.
    if (!landsHere || step.replacesRows()) {
      return false;
    }
    FlowNode node = source.node();
    if (node == null) {
      return true;
    }
    List<LoadStep> readers =
        steps.stream().filter(each -> graph.behind(each.source()).contains(node)).toList();
    boolean appends = step.strategy().doublesRepeatedRows();
    if (readers.size() > 1 && appends) {
      throw node.origin()
          .invalid(
              "The file trigger implies 'once' for node '%s', so only one step may depend on it, but '%s' and '%s' both do. Give each its own file node, or add 'once: false' to read all its files in every run."
                  .formatted(node.name(), readers.get(0).name(), readers.get(1).name()));
    }
    // An update can bear the same rows again, but not a total over the new files alone.
    return appends
        || (readers.size() == 1
            && graph.behind(step.source()).stream()
                .map(FlowNode::operation)
                .noneMatch(Operation::combinesRows));
  }

  private List<Written> fileSources(LoadStep step) {
    if (step.source() instanceof Source.File file) {
      Value yaml =
          mapping.required("steps").items().stream()
              .filter(item -> child(item, "name").text().equals(step.name()))
              .findFirst()
              .orElseThrow();
      return List.of(new Written(file, child(yaml, "source"), null));
    }
    List<Written> sources = new ArrayList<>();
    for (FlowNode node : graph.behind(step.source())) {
      if (node.operation().reads().orElse(null) instanceof Source.File file) {
        sources.add(new Written(file, child(mapping.required("flow"), node.name()), node));
      }
    }
    return sources;
  }

  private static Value child(Value map, String key) {
    return Objects.requireNonNull(map.entries().get(key));
  }

  private static boolean isGlob(String path) {
    return path.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
  }

  static boolean overlap(String one, String other) {
    String first = Placeholders.asGlob(one);
    String second = Placeholders.asGlob(other);
    return first.equals(second) || covers(first, second) || covers(second, first);
  }

  private static boolean covers(String glob, String path) {
    try {
      return FileSystems.getDefault()
          .getPathMatcher("glob:" + glob.replaceFirst("^\\./", "").replace("**/", "**"))
          .matches(Path.of(path.replaceAll("[*?]", "_")).normalize());
    } catch (IllegalArgumentException reportedWhenFilesAreSought) {
      return false;
    }
  }
}
