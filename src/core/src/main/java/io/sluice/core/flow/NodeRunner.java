package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.Attempt;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.mapping.FlowNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Computes nodes in fenced transactions of a job's attempt. */
record NodeRunner(Flow flow, Attempt attempt, RunDefinition run, Flows.FileChoice choice) {

  /** Computes a node for all steps of the run, unless one of them has. */
  FlowStore.Computed shared(FlowNode node, Map<String, Relation> known) {
    Scratch tables = SharedNodes.tablesOf(run.runId(), node.name());
    return sparingRows(
        node,
        session -> flow.scope(session, node, known, null),
        (scope, failing) -> {
          FlowStore store = new FlowStore(scope.session());
          return store
              .find(run.runId(), node.name())
              .orElseGet(
                  () -> {
                    FlowStore.Computed computed = compute(scope, tables, failing);
                    store.save(run.runId(), node.name(), computed);
                    return computed;
                  });
        });
  }

  /** Computes a node from these inputs, into tables that are the caller's to drop. */
  FlowStore.Computed apart(
      FlowNode node, List<Relation> inputs, Map<String, Relation> known, Scratch tables) {
    return sparingRows(
        node,
        session -> flow.scope(session, node, inputs, known, null),
        (scope, failing) -> compute(scope, tables, failing));
  }

  NodeRunner with(Parameters parameters) {
    return new NodeRunner(flow.with(parameters), attempt, run, choice);
  }

  NodeRun start(Session session, Scratch tables) {
    return new NodeRun(session, tables, run, choice);
  }

  private FlowStore.Computed compute(NodeScope scope, Scratch tables, Optional<String> failing) {
    return new NodeComputation(scope.in(start(scope.session(), tables))).compute(failing);
  }

  private FlowStore.Computed sparingRows(
      FlowNode node,
      Function<Session, NodeScope> scopes,
      BiFunction<NodeScope, Optional<String>, FlowStore.Computed> work) {
    FailingRows rows = new FailingRows(attempt, Scratch.ofRun(run.runId()).within(attempt), scopes);
    return Flow.naming(
        node,
        SluiceException.Kind.FAILED,
        () ->
            rows.sparing(
                failing -> attempt.commit(session -> work.apply(scopes.apply(session), failing))));
  }
}
