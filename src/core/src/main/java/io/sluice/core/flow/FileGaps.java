package io.sluice.core.flow;

import io.sluice.core.Json;
import io.sluice.core.database.Database;
import io.sluice.core.database.Syntax;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The columns that some files of a flow's globs lack. Nodes see nulls there, but each row carries
 * the names that its file lacks, so that the step can leave the target alone.
 *
 * @param lackedByFile for one file of each layout
 * @param untraced the lacked columns whose rows pass a node that cannot carry the names
 */
public record FileGaps(Map<String, Set<String>> lackedByFile, Set<String> untraced) {

  /** Reads them from the computed file nodes that an output rests on. */
  static FileGaps read(
      Database database, FlowGraph graph, String output, Map<String, Relation> computed) {
    Map<String, Set<String>> lackedByFile = new LinkedHashMap<>();
    Set<String> untraced = new TreeSet<>();
    List<FlowNode> nodes = graph.upTo(output);
    Function<FlowNode, Relation> rowsOf = node -> Objects.requireNonNull(computed.get(node.name()));
    for (FlowNode node : nodes) {
      if (!node.inputs().isEmpty() || !rowsOf.apply(node).has(Tag.GAPS)) {
        continue;
      }
      boolean traced =
          nodes.stream()
              .filter(later -> graph.upTo(later.name()).contains(node))
              .allMatch(later -> rowsOf.apply(later).has(Tag.GAPS));
      String query =
          "select min(f.sl_file), f.sl_gaps from %s group by f.sl_gaps order by 1"
              .formatted(rowsOf.apply(node).as("f"));
      database
          .read(
              session ->
                  session.list(
                      query,
                      row ->
                          Map.entry(
                              row.getString(1),
                              Set.of(Json.read(row.getString(2), String[].class)))))
          .forEach(
              file -> {
                if (traced) {
                  lackedByFile.put(file.getKey(), file.getValue());
                } else {
                  untraced.addAll(file.getValue());
                }
              });
    }
    return new FileGaps(lackedByFile, untraced);
  }

  /** Every column that a row may be known to lack. */
  public Set<String> traced() {
    return lackedByFile.values().stream()
        .flatMap(Set::stream)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** That a row of a relation comes from a file without this column. */
  public static String lacks(String alias, String column, Syntax syntax) {
    return syntax.position(syntax.text(Json.write(column)), alias + ".sl_gaps") + " > 0";
  }
}
