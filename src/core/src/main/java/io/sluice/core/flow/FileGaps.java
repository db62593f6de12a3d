package io.sluice.core.flow;

import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.Syntax;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Operation;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The columns that some files of a flow's globs lack. Nodes see nulls there, but each row carries a
 * hidden column with the names that its file lacks, so that the step can leave the target alone.
 *
 * @param lackedByFile for one file of each layout
 * @param untraced the lacked columns whose rows pass a node that cannot carry the hidden column
 */
public record FileGaps(Map<String, Set<String>> lackedByFile, Set<String> untraced) {
  static final String HIDDEN = "sl$gaps";

  /** The column of a flow's {@linkplain Flows.Output output} with all of a row's hidden ones. */
  private static final String OF_ROW = "sl_gaps";

  /** Reads them from the computed file nodes that an output rests on. */
  static FileGaps read(
      Database database, FlowGraph graph, String output, Map<String, Relation> computed) {
    Map<String, Set<String>> lackedByFile = new LinkedHashMap<>();
    Set<String> untraced = new TreeSet<>();
    List<FlowNode> nodes = graph.upTo(output);
    for (FlowNode node : nodes) {
      Relation rows = Objects.requireNonNull(computed.get(node.name()));
      if (!rows.fromFile() || hidden(rows).isEmpty()) {
        continue;
      }
      boolean traced =
          nodes.stream()
              .filter(later -> graph.upTo(later.name()).contains(node))
              .allMatch(FileGaps::carries);
      String query =
          "select min(f.sl_file), %1$s from %2$s group by %1$s order by 1"
              .formatted(hidden(rows).get(0), rows.as("f"));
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

  /** That a row of the output comes from a file without this column. */
  public static String lacks(String column, Syntax syntax) {
    return "position(%s in %s) > 0".formatted(syntax.text(Json.write(column)), OF_ROW);
  }

  /** Whether a node makes its rows of single input rows, and minds no further column. */
  static boolean carries(FlowNode node) {
    Operation operation = node.operation();
    return !(operation instanceof Operation.Aggregate
        || operation instanceof Operation.Query
        || operation instanceof Operation.Java
        || (operation instanceof Operation.Sort sort && sort.distinct()));
  }

  /** The rows without their hidden columns, which are joined under a name of their own. */
  static Relation visible(Relation rows, Syntax syntax) {
    if (hidden(rows).isEmpty()) {
      return rows;
    }
    List<Field> fields = rows.fields("f").all().stream().filter(field -> !isHidden(field)).toList();
    List<String> items = new ArrayList<>();
    fields.forEach(field -> items.add(field.sql() + " as " + Relation.physical(items.size())));
    items.add(syntax.concat(hidden(rows)) + " as " + OF_ROW);
    items.add(rows.fromFile() ? "f.sl_row, f.sl_file" : "f.sl_row");
    return new Relation(
        "(select %s from %s)".formatted(Sql.list(items), rows.as("f")),
        fields.stream().map(field -> new Column(field.name(), field.type())).toList(),
        rows.fromFile());
  }

  private static List<String> hidden(Relation rows) {
    return rows.fields("f").all().stream().filter(FileGaps::isHidden).map(Field::sql).toList();
  }

  /** A join puts its second input's name in front. */
  private static boolean isHidden(Field field) {
    return field.name().endsWith(HIDDEN);
  }
}
