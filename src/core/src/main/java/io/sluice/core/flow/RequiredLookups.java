package io.sluice.core.flow;

import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which required lookups are {@linkplain DeferredWork left to the steps}. The others are
 * done in the flow, where a miss stops the step, because something after them needs all their rows.
 */
final class RequiredLookups {
  private static final Operation NOTHING = new Operation.Expression(Map.of());

  private final Lexicon lexicon;
  private final Map<String, DeferredWork> work = new HashMap<>();
  private final Map<String, Operation> remaining = new HashMap<>();

  /** For each lookup that stays in the flow, the node or step that keeps it there. */
  private final Map<String, String> obstacles = new HashMap<>();

  RequiredLookups(Mapping mapping, FlowGraph graph, Lexicon lexicon) {
    this.lexicon = lexicon;
    Set<FlowNode> used =
        mapping.loadSteps().stream()
            .flatMap(step -> Flows.nodesOf(graph, step).stream())
            .collect(Collectors.toSet());
    int known;
    do {
      known = obstacles.size();
      work.clear();
      remaining.clear();
      graph.nodes().stream().filter(used::contains).forEach(this::pass);
      mapping.loadSteps().forEach(this::requireTakenUp);
    } while (obstacles.size() > known);
  }

  /** The node, without what it leaves to the steps. */
  FlowNode inFlow(FlowNode node) {
    return node.withOperation(remaining.getOrDefault(node.name(), node.operation()));
  }

  /** What is left to do on the rows that come from a node. */
  DeferredWork workAfter(Source source) {
    DeferredWork none = DeferredWork.none(lexicon);
    return source instanceof Source.Flow flow
        ? work.getOrDefault(flow.toString(), work.getOrDefault(flow.node(), none))
        : none;
  }

  Optional<String> obstacle(FlowNode lookup) {
    return Optional.ofNullable(obstacles.get(lookup.name()));
  }

  private void pass(FlowNode node) {
    if (node.inputs().size() == 1) {
      DeferredWork before = workAfter(node.inputs().get(0));
      after(node, before)
          .ifPresentOrElse(
              after -> work.put(node.name(), after),
              () -> obstruct(before, "node '" + node.name() + "'"));
    } else {
      node.inputs().forEach(input -> obstruct(workAfter(input), "node '" + node.name() + "'"));
    }
  }

  /** Empty where the node cannot do without the deferred work's result. */
  private Optional<DeferredWork> after(FlowNode node, DeferredWork before) {
    Operation operation = node.operation();
    if (operation instanceof Operation.TableLookup lookup && !lookup.dynamic()) {
      if ((lookup.required() && !obstacles.containsKey(node.name()))
          || before.makesAny(lookup.match().values())
          || before.needsAny(lookup.returned())) {
        remaining.put(node.name(), NOTHING);
        return before.withLookup(node, lookup).filter(after -> !obstacles.containsKey(node.name()));
      }
      return Optional.of(before.without(lookup.returned()));
    }
    if (before.isEmpty()) {
      return Optional.of(before);
    } else if (!before.canInline(operation.expressions())) {
      return Optional.empty();
    } else if (operation instanceof Operation.Expression
        || operation instanceof Operation.Procedure) {
      return afterExpressions(node, before);
    } else if (operation instanceof Operation.Filter filter
        && before.isUsedBy(filter.condition())) {
      remaining.put(node.name(), NOTHING);
      return Optional.of(before.withCondition(filter.condition()));
    } else if (operation instanceof Operation.Route route
        && route.groups().values().stream().anyMatch(before::isUsedBy)) {
      remaining.put(node.name(), NOTHING);
      route
          .groups()
          .forEach((group, sql) -> work.put(node.name() + "." + group, before.withCondition(sql)));
      String none =
          route.groups().values().stream()
              .map(sql -> "(" + SqlText.of(sql, lexicon).nestable() + ") is not true")
              .collect(Collectors.joining(" and "));
      work.put(node.name() + "." + Operation.Route.DEFAULT, before.withCondition(none));
      return Optional.of(before);
    }
    return Optional.of(before).filter(unchanged -> isIndependent(operation, before));
  }

  private Optional<DeferredWork> afterExpressions(FlowNode node, DeferredWork before) {
    Map<String, String> kept = new LinkedHashMap<>(node.operation().computed());
    Map<String, String> deferred = new LinkedHashMap<>();
    // A column must keep its value for as long as a deferred expression reads it.
    do {
      DeferredWork soFar = before.withColumns(deferred);
      kept.forEach(
          (name, sql) -> {
            if (before.isUsedBy(sql) || soFar.needsAny(List.of(name))) {
              deferred.put(name, sql);
            }
          });
    } while (kept.keySet().removeAll(deferred.keySet()));
    remaining.put(node.name(), new Operation.Expression(kept));
    return Optional.of(before.withColumns(deferred).without(kept.keySet()))
        .filter(after -> deferred.isEmpty() || node.deterministic());
  }

  private static boolean isIndependent(Operation operation, DeferredWork work) {
    if (operation instanceof Operation.Sort sort) {
      return !sort.distinct() && !work.makesAny(sort.by().stream().map(Ordering::column).toList());
    }
    Collection<String> set =
        operation instanceof Operation.Mask mask
            ? mask.columns().keySet()
            : operation instanceof Operation.Sequence sequence ? List.of(sequence.column()) : null;
    return set == null
        ? operation instanceof Operation.Filter || operation instanceof Operation.Route
        : !work.makesAny(set) && !work.needsAny(set);
  }

  /** A step's order, lines and own lookups take input columns alone. */
  private void requireTakenUp(LoadStep step) {
    DeferredWork left = workAfter(step.source());
    List<String> asInputs = new ArrayList<>(step.orderBy().stream().map(Ordering::column).toList());
    step.lookups().values().forEach(lookup -> asInputs.addAll(lookup.match().values()));
    asInputs.addAll(step.errors().unit());
    Optional.ofNullable(step.errors().semanticKey())
        .ifPresent(key -> asInputs.addAll(key.columns()));
    List<String> expressions = new ArrayList<>(step.columns().values());
    Stream.of(step.filter(), step.deleteWhen()).filter(Objects::nonNull).forEach(expressions::add);
    // A row that a step filters still stands for its key, and one that a flow filters does not.
    if (left.makesAny(asInputs)
        || !left.canInline(expressions)
        || (step.deleteMissing() && !left.conditions().isEmpty())
        || step.lookups().keySet().stream().anyMatch(left.lookups()::containsKey)) {
      obstruct(left, "step '" + step.name() + "'");
    }
  }

  private void obstruct(DeferredWork pending, String obstacle) {
    pending.lookups().keySet().forEach(lookup -> obstacles.putIfAbsent(lookup, obstacle));
  }
}
