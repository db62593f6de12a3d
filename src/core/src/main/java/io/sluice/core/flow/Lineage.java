package io.sluice.core.flow;

import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Which columns of a flow are worked out from which. */
final class Lineage {

  private Lineage() {}

  /** Walks from the node towards its sources, gathering what {@code derived} is made from. */
  static boolean feeds(FlowGraph graph, String name, String column, String derived) {
    String wanted = InputNames.bare(column);
    Map<String, Set<String>> ingredients = new HashMap<>();
    ingredients.put(name, new HashSet<>(Set.of(InputNames.bare(derived))));
    List<FlowNode> nodes = new ArrayList<>(graph.upTo(name));
    Collections.reverse(nodes);
    for (FlowNode node : nodes) {
      Set<String> outputs = ingredients.get(node.name());
      if (outputs == null) {
        continue;
      }
      if (outputs.contains(wanted) || Node.of(node).isOpaque()) {
        return true;
      }
      // Above the node that makes it, a column of that name is another column.
      if (!isAmong(Node.of(node).made().keySet(), wanted)) {
        handUp(node, outputs, ingredients);
      }
    }
    return false;
  }

  /**
   * The bare names of the columns that feed one of a node's, by the source nodes that may have
   * them.
   */
  static Map<String, Set<String>> origins(FlowGraph graph, String name, String column) {
    Map<String, Set<String>> wanted = new HashMap<>();
    wanted.put(name, new TreeSet<>(Set.of(InputNames.bare(column))));
    List<FlowNode> nodes = new ArrayList<>(graph.upTo(name));
    Collections.reverse(nodes);
    for (FlowNode node : nodes) {
      if (!node.inputs().isEmpty()) {
        handUp(node, Objects.requireNonNullElse(wanted.remove(node.name()), Set.of()), wanted);
      }
    }
    return wanted;
  }

  private static void handUp(
      FlowNode node, Set<String> outputs, Map<String, Set<String>> ingredients) {
    Map<String, List<String>> made = Node.of(node).made();
    for (Source.Flow input : node.inputs()) {
      outputs.stream()
          .flatMap(output -> under(made, output).orElse(List.of(output)).stream())
          .map(InputNames::bare)
          .forEach(ingredients.computeIfAbsent(input.node(), key -> new TreeSet<>())::add);
    }
  }

  /** The names in SQL of any dialect, but for those of functions. */
  static List<String> namesIn(String sql) {
    List<Token> tokens = SqlText.of(sql, Lexicon.STANDARD).significant();
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).isName())
        .filter(i -> i + 1 == tokens.size() || !tokens.get(i + 1).is("("))
        .mapToObj(i -> tokens.get(i).name())
        .toList();
  }

  /** What a map has under a column's name, however that is spelled. */
  static <T> Optional<T> under(Map<String, T> byName, String column) {
    return byName.entrySet().stream()
        .filter(entry -> isAmong(List.of(entry.getKey()), column))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  static boolean isAmong(Collection<String> names, String column) {
    return names.stream().map(InputNames::bare).anyMatch(InputNames.bare(column)::equals);
  }
}
