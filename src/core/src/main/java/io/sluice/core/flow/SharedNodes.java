package io.sluice.core.flow;

import io.sluice.core.database.Session;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.ledger.SetAside;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Mapping;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The nodes that one step has loaded from and another has yet to. Computed again they could give
 * other rows, or other numbers of a sequence, so a failed run sets them aside.
 */
public record SharedNodes(Session session, String runId) {

  /** The names of the nodes that these steps depend on. */
  public static Set<String> usedBy(Mapping mapping, Predicate<String> steps) {
    return mapping.loadSteps().stream()
        .filter(step -> steps.test(step.name()))
        .flatMap(step -> mapping.nodesOf(step).stream())
        .map(FlowNode::name)
        .collect(Collectors.toCollection(HashSet::new));
  }

  public void setAside(Set<String> nodes) {
    SetAside aside = new SetAside(session, runId);
    FlowStore store = new FlowStore(session);
    for (String node : nodes) {
      store
          .find(runId, node)
          .ifPresent(
              computed -> {
                aside.keep(tablesOf(runId, node), name(node));
                store.forget(aside.owner(), node);
                store.save(aside.owner(), node, computed);
              });
    }
  }

  /** Gives the run back those of these nodes that were set aside. */
  public void restore(Set<String> nodes) {
    SetAside aside = new SetAside(session, runId);
    FlowStore store = new FlowStore(session);
    for (String node : nodes) {
      store
          .find(aside.owner(), node)
          .ifPresent(
              computed -> {
                aside.restore(name(node), tablesOf(runId, node));
                store.forget(runId, node);
                store.save(runId, node, computed);
              });
    }
  }

  static Scratch tablesOf(String runId, String node) {
    return Scratch.ofRun(runId).within(name(node));
  }

  private static String name(String node) {
    return "flow node " + node;
  }
}
