package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A mapping's flow, with all that its nodes are written against. */
record Flow(
    Project project, Mapping mapping, Parameters parameters, FlowGraph graph, FlowPlan plan) {

  Flow with(Parameters other) {
    return new Flow(project, mapping, other, graph, plan);
  }

  /** The scope of a node whose inputs are known; without a run, one that only describes it. */
  NodeScope scope(
      Session session, FlowNode node, Map<String, Relation> known, @Nullable NodeRun run) {
    return scope(
        session,
        node,
        node.inputs().stream().map(input -> read(input, known)).toList(),
        known,
        run);
  }

  NodeScope scope(
      Session session,
      FlowNode node,
      List<Relation> inputs,
      Map<String, Relation> known,
      @Nullable NodeRun run) {
    return new NodeScope(
        this, session, node, inputs, OrderedColumns.of(session, node, inputs, plan, known), run);
  }

  Relation read(Source.Flow source, Map<String, Relation> known) {
    return Node.of(graph.node(source.node()))
        .output(Objects.requireNonNull(known.get(source.node())), source.group());
  }

  /** A node's relation without rows, from headers and catalogs alone. */
  Relation describe(Session session, FlowNode node, Map<String, Relation> known) {
    return naming(
        node,
        SluiceException.Kind.INVALID,
        () -> {
          NodeScope scope = scope(session, node, known, null);
          try {
            Select select = Node.of(node).select(scope);
            return Relation.empty(scope.conversions(), select.describe(session), select.tags());
          } catch (DatabaseException e) {
            throw e.kind() == SluiceException.Kind.TRANSIENT
                ? e
                : new SluiceException(
                    SluiceException.Kind.INVALID, e.getMessage() + scope.ordered().advice(), e);
          }
        });
  }

  /** Puts the node's name and line before a fault, and gives a refusal of its SQL this kind. */
  static <T> T naming(FlowNode node, SluiceException.Kind refusal, Supplier<T> work) {
    try {
      return work.get();
    } catch (SluiceException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        throw e;
      }
      throw new SluiceException(
          e instanceof DatabaseException ? refusal : e.kind(),
          node.origin() + ": Node '" + node.name() + "': " + e.getMessage(),
          e);
    }
  }
}
