package io.sluice.core.flow;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.UntypedValues;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.OrderedValues;
import io.sluice.core.sql.SqlText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What follows for a flow from the steps that read it: which work is left to them, and which target
 * column each of its columns feeds. Columns go by their {@linkplain InputNames#bare bare} names.
 */
public final class FlowPlan {
  private static final SqlType ANY_DECIMAL = SqlType.of(Kind.DECIMAL, "decimal");

  private final String database;
  private final Lexicon lexicon;
  private final Conversions conversions;
  private final FlowGraph graph;
  private final RequiredLookups lookups;
  private final Map<String, Map<String, SqlType>> fed = new HashMap<>();

  public FlowPlan(Session session, Mapping mapping) {
    this.database = session.database().name();
    this.lexicon = session.dialect().syntax().lexicon();
    this.conversions = session.dialect().conversions();
    this.graph = new FlowGraph(mapping.flow());
    this.lookups = new RequiredLookups(mapping, graph, lexicon);
    for (LoadStep step : mapping.loadSteps()) {
      if (step.source() instanceof Source.Flow source) {
        session
            .dialect()
            .catalog()
            .find(session, step.target())
            .ifPresent(target -> feed(source.node(), completed(step, target), target));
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

  /** A step as it is carried out: with the lookups and all else that its flow leaves to it. */
  public LoadStep completed(LoadStep step, TableShape target) {
    return lookups.workAfter(step.source()).addedTo(step, target);
  }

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

  RequiredLookups lookups() {
    return lookups;
  }

  private boolean isUntyped(Place place, Map<String, Relation> known) {
    Relation rows = known.get(place.node());
    if (rows != null
        && rows.fields("i")
            .find(place.column())
            .filter(field -> field.type().kind() == Kind.TEXT)
            .isEmpty()) {
      return false;
    }
    FlowNode node = graph.node(place.node());
    if (node.operation() instanceof Operation.Read read) {
      if (read.source() instanceof Source.File file) {
        return InputNames.find(file.types().keySet(), Function.identity(), place.column())
            .isEmpty();
      }
      // Another database's numbers arrive as text where they may not fit any type here.
      String connection = read.source().connection();
      return connection != null
          && !connection.equals(database)
          && conversions.holding(ANY_DECIMAL).kind() == Kind.TEXT;
    }
    List<Place> sources =
        node.operation() instanceof Operation.Java
            ? node.inputs().stream().map(input -> new Place(input.node(), place.column())).toList()
            : sources(node, place.column());
    return Stream.concat(sources.stream(), reworked(node, place.column()))
        .anyMatch(source -> isUntyped(source, known));
  }

  /** The input's columns of whose text a node makes that of one of its own. */
  private Stream<Place> reworked(FlowNode node, String column) {
    Operation operation = lookups.inFlow(node).operation();
    Optional<List<String>> names =
        operation instanceof Operation.Query query
            ? written(new OrderedValues(SqlText.of(query.sql(), lexicon)).textsByAlias(), column)
            : written(operation.computed(), column)
                .map(sql -> new OrderedValues(SqlText.of(sql, lexicon)).textsGiven());
    return names.orElse(List.of()).stream()
        .flatMap(name -> node.inputs().stream().map(input -> new Place(input.node(), name)));
  }

  private void feed(String node, LoadStep step, TableShape target) {
    for (TableColumn column : target.columns()) {
      written(step.columns(), column.name())
          .map(this::handedOn)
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
    Operation operation = lookups.inFlow(node).operation();
    List<Place> sources = new ArrayList<>();
    for (Source.Flow input : node.inputs()) {
      sources(operation, column).forEach(name -> sources.add(new Place(input.node(), name)));
    }
    if (operation instanceof Operation.Join) {
      String second = node.inputs().get(1).node();
      if (InputNames.bare(column).startsWith(InputNames.bare(second))) {
        sources.add(
            new Place(second, InputNames.bare(column).substring(InputNames.bare(second).length())));
      }
    }
    return sources;
  }

  private List<String> sources(Operation operation, String column) {
    Optional<String> computed = written(operation.computed(), column);
    if (computed.isPresent()) {
      return handedOn(computed.get());
    }
    boolean passes = !(operation instanceof Operation.Java);
    if (operation instanceof Operation.Query query) {
      return written(new OrderedValues(SqlText.of(query.sql(), lexicon)).aliases(), column)
          .orElse(List.of(column));
    } else if (operation instanceof Operation.Normalize normalize) {
      if (isAmong(List.of(normalize.value()), column)) {
        return normalize.columns();
      }
      passes = !isAmong(List.of(normalize.name()), column) && !isAmong(normalize.columns(), column);
    } else if (operation instanceof Operation.Aggregate aggregate) {
      passes = isAmong(aggregate.groupBy(), column);
    } else if (operation instanceof Operation.TableLookup lookup) {
      passes = !isAmong(lookup.returned(), column);
    } else if (operation instanceof Operation.Mask mask) {
      passes = !isAmong(mask.columns().keySet(), column);
    } else if (operation instanceof Operation.Sequence sequence) {
      passes = !isAmong(List.of(sequence.column()), column);
    }
    return passes ? List.of(column) : List.of();
  }

  private List<String> handedOn(String sql) {
    return new OrderedValues(SqlText.of(sql, lexicon)).handedOn();
  }

  private static <T> Optional<T> written(Map<String, T> byName, String column) {
    return byName.entrySet().stream()
        .filter(entry -> isAmong(List.of(entry.getKey()), column))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private static boolean isAmong(Collection<String> names, String column) {
    return names.stream().map(InputNames::bare).anyMatch(InputNames.bare(column)::equals);
  }
}
