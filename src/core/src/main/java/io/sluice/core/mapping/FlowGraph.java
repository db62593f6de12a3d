package io.sluice.core.mapping;

import io.sluice.core.sql.Lexicon;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a mapping's flow nodes depend on each other, and what follows from that alone. */
public final class FlowGraph {
  private final Map<String, FlowNode> nodes;
  private final Map<String, Repeatability> labels = new LinkedHashMap<>();

  /** Refuses unknown nodes and cycles. */
  public FlowGraph(Map<String, FlowNode> nodes) {
    this.nodes = nodes;
    nodes.values().forEach(node -> label(node, new ArrayList<>()));
  }

  public FlowNode node(String name) {
    return Objects.requireNonNull(nodes.get(name), name);
  }

  public Repeatability repeatability(String node) {
    return Objects.requireNonNull(labels.get(node), node);
  }

  /** All nodes, each after its inputs. */
  public List<FlowNode> nodes() {
    return labels.keySet().stream().map(this::node).toList();
  }

  /** The node and all that it depends on, each after its inputs. */
  public List<FlowNode> upTo(String name) {
    Set<String> needed = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(name));
    while (!waiting.isEmpty()) {
      String next = waiting.pop();
      if (needed.add(next)) {
        node(next).inputs().forEach(input -> waiting.push(input.node()));
      }
    }
    return nodes().stream().filter(node -> needed.contains(node.name())).toList();
  }

  /** The file nodes with {@code once} whose rows reach a step with this source. */
  List<FlowNode> readOnce(Source source) {
    return behind(source).stream()
        .filter(node -> sourceOf(node).anyMatch(Source::isReadOnce))
        .toList();
  }

  /** The nodes whose rows reach a step with this source, each after its inputs. */
  public List<FlowNode> behind(Source source) {
    return source instanceof Source.Flow flow ? upTo(flow.node()) : List.of();
  }

  /** What those nodes read. */
  public Stream<Source> sourcesBehind(Source source) {
    return behind(source).stream().flatMap(FlowGraph::sourceOf);
  }

  /** What the node reads from outside the flow, if anything. */
  public static Stream<Source> sourceOf(FlowNode node) {
    return node.operation().reads().stream();
  }

  /**
   * Whether the rows come in an order that the user chose, so that "last" has a meaning. A {@code
   * sql} node gets the benefit of the doubt: reading its query takes a dialect.
   */
  public boolean hasOrder(Source source) {
    return hasOrder(source, null);
  }

  public boolean hasOrder(Source source, @Nullable Lexicon lexicon) {
    if (!(source instanceof Source.Flow flow)) {
      return source.isText();
    }
    FlowNode node = node(flow.node());
    return switch (node.operation().order(lexicon)) {
      case OWN -> true;
      case NONE -> false;
      case INPUT -> node.inputs().isEmpty() || hasOrder(node.inputs().get(0), lexicon);
    };
  }

  void checkReference(Source.Flow reference, String reader, Origin origin) {
    FlowNode node = nodes.get(reference.node());
    if (node == null) {
      throw origin.invalid(
          "%s reads '%s', but 'flow' has no such node. %s"
              .formatted(
                  reader, reference.node(), Suggestions.suggest(reference.node(), nodes.keySet())));
    }
    List<String> groups = node.operation().groups();
    List<String> outputs =
        groups.isEmpty()
            ? List.of(node.name())
            : groups.stream().map(group -> node.name() + "." + group).toList();
    if (!outputs.contains(reference.toString())) {
      throw origin.invalid(
          "%s reads '%s', which is no output of node '%s'. %s"
              .formatted(
                  reader,
                  reference,
                  node.name(),
                  Suggestions.suggest(reference.toString(), outputs)));
    }
  }

  private Repeatability label(FlowNode node, List<String> path) {
    Repeatability known = labels.get(node.name());
    if (known != null) {
      return known;
    }
    int start = path.indexOf(node.name());
    path.add(node.name());
    if (start >= 0) {
      throw node.origin()
          .invalid(
              "The flow has a cycle: "
                  + String.join(" reads ", path.subList(start, path.size()))
                  + ". Make one of them read another node.");
    }
    List<Repeatability> inputs = new ArrayList<>();
    for (Source.Flow input : node.inputs()) {
      checkReference(input, "Node '" + node.name() + "'", node.origin().at("from"));
      inputs.add(label(node(input.node()), path));
    }
    path.remove(path.size() - 1);
    Repeatability label = Repeatability.of(node, inputs);
    labels.put(node.name(), label);
    return label;
  }
}
