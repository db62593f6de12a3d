package io.sluice.engine.model;

import java.util.List;
import java.util.stream.Stream;

/** An executable process that has passed every check. Its name and its tag may be empty. */
public record ProcessModel(String id, String name, String versionTag, List<Node> nodes) {
  /** Every node, including those inside sub-processes. */
  public Stream<Node> allNodes() {
    return withNested(nodes);
  }

  private static Stream<Node> withNested(List<Node> nodes) {
    return nodes.stream()
        .map(node -> node.action() instanceof Action.Each each ? each.activity() : node)
        .flatMap(
            node ->
                node.action() instanceof Action.SubProcess inner
                    ? Stream.concat(Stream.of(node), withNested(inner.nodes()))
                    : Stream.of(node));
  }
}
