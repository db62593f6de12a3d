package io.sluice.core.flow;

import io.sluice.core.database.Database;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.UntypedValues;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.OrderedValues;
import io.sluice.core.sql.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What follows for a flow from the steps that read it: which target column each of its columns
 * feeds. Columns go by their {@linkplain InputNames#bare bare} names.
 */
public final class FlowPlan {

  private final Database database;
  private final Lexicon lexicon;

  private final FlowGraph graph;

  private final Map<String, Map<String, SqlType>> fed = new HashMap<>();

  public FlowPlan(Session session, Mapping mapping) {
    this.database = session.database();
    this.lexicon = session.dialect().syntax().lexicon();

    this.graph = mapping.graph();

    for (LoadStep step : mapping.loadSteps()) {
      if (step.source() instanceof Source.Flow source) {
        session
            .dialect()
            .catalog()
            .find(session, step.target())
            .ifPresent(target -> feed(source.node(), step, target));
      }
    }
    List<FlowNode> nodes = new ArrayList<>(graph.nodes());
    Collections.reverse(nodes);
    for (FlowNode node : nodes) {
      fedBy(node.name())
          .forEach((column, type) -> sources(node, column).forEach(source -> feed(source, type)));
    }
  }

  private record Place(String node, String column) {}

  /** Whether a text column of a node may be text only because it was given no type. */
  public boolean isUntyped(String node, String column) {
    return isUntyped(new Place(node, column), Map.of());
  }

  /** As above, where the columns of the nodes are known. */
  boolean isUntyped(String node, String column, Map<String, Relation> known) {
    return isUntyped(new Place(node, column), known);
  }

  /** The type of a target column that gets a column's values, from here or from further up. */
  Optional<SqlType> fedType(String node, String column) {
    return Optional.ofNullable(fedBy(node).get(InputNames.bare(column)))
        .or(
            () ->
                sources(graph.node(node), column).stream()
                    .flatMap(source -> fedType(source.node(), source.column()).stream())
                    .findFirst());
  }

  private boolean isUntyped(Place place, Map<String, Relation> known) {
    Relation rows = known.get(place.node());
    if (rows != null
        && rows.fields("i")
            .find(place.column())
            .filter(field -> field.type().mayBeText())
            .isEmpty()) {
      return false;
    }
    FlowNode node = graph.node(place.node());
    Node kind = Node.of(node);
    Stream<Place> reworked =
        kind.reworkedInto(place.column(), lexicon).stream()
            .flatMap(name -> node.inputs().stream().map(input -> new Place(input.node(), name)));
    return kind.leavesUntyped(place.column(), database)
        || Stream.concat(sources(node, place.column()).stream(), reworked)
            .anyMatch(source -> isUntyped(source, known));
  }

  private void feed(String node, LoadStep step, TableShape target) {
    for (TableColumn column : target.columns()) {
      Lineage.under(step.columns(), column.name())
          .map(sql -> new OrderedValues(SqlText.of(sql, lexicon)).handedOn())
          .orElse(List.of(column.name()))
          .forEach(name -> feed(new Place(node, name), column.type()));
    }
  }

  private void feed(Place place, SqlType type) {
    fedBy(place.node()).merge(InputNames.bare(place.column()), type, UntypedValues::finer);
  }

  private Map<String, SqlType> fedBy(String node) {
    return fed.computeIfAbsent(node, name -> new HashMap<>());
  }

  /** The inputs' columns whose values may become those of a node's column, as they are. */
  private List<Place> sources(FlowNode node, String column) {
    return node.inputs().stream()
        .flatMap(
            input ->
                Node.of(node).handedOn(column, input, lexicon).stream()
                    .map(name -> new Place(input.node(), name)))
        .toList();
  }
}
