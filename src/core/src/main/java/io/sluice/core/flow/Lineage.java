package io.sluice.core.flow;

import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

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
      Operation operation = node.operation();
      if (outputs.contains(wanted)
          || operation instanceof Operation.Query
          || operation instanceof Operation.Java) {
        return true;
      }
      Map<String, List<String>> made = made(operation);
      // Above the node that makes it, a column of that name is another column.
      if (!made.containsKey(wanted)) {
        for (Source.Flow input : node.inputs()) {
          Set<String> needed = ingredients.computeIfAbsent(input.node(), key -> new HashSet<>());
          outputs.forEach(output -> needed.addAll(made.getOrDefault(output, List.of(output))));
        }
      }
    }
    return false;
  }

  /** The columns that a node makes, each with the input columns it may read. */
  private static Map<String, List<String>> made(Operation operation) {
    Map<String, List<String>> made = new HashMap<>();
    Consumer<Map<String, String>> expressions =
        columns ->
            columns.forEach((column, sql) -> made.put(InputNames.bare(column), namesIn(sql)));
    if (operation instanceof Operation.Expression expression) {
      expressions.accept(expression.columns());
    } else if (operation instanceof Operation.Procedure procedure) {
      expressions.accept(procedure.columns());
    } else if (operation instanceof Operation.Aggregate aggregate) {
      expressions.accept(aggregate.columns());
    } else if (operation instanceof Operation.TableLookup lookup) {
      lookup
          .returned()
          .forEach(
              column ->
                  made.put(
                      InputNames.bare(column),
                      lookup.match().values().stream().map(InputNames::bare).toList()));
    } else if (operation instanceof Operation.Sequence sequence) {
      made.put(InputNames.bare(sequence.column()), List.of());
    }
    return made;
  }

  private static List<String> namesIn(String sql) {
    return SqlText.of(sql, Lexicon.STANDARD).tokens().stream()
        .filter(Token::isName)
        .map(token -> InputNames.bare(token.name()))
        .toList();
  }
}
