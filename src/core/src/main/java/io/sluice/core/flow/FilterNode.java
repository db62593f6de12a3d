package io.sluice.core.flow;

import io.sluice.core.mapping.NodeKind;
import java.util.Collection;
import java.util.List;

/** The rows for which a SQL condition holds. */
record FilterNode(String condition) implements Node {

  static final NodeKind KIND =
      NodeKind.from("filter", node -> new FilterNode(node.required("filter").sql()));

  @Override
  public Collection<String> conditions() {
    return List.of(condition);
  }

  @Override
  public Select select(NodeScope scope) {
    NodeScope.Named input = scope.named(conditions());
    return input
        .fields()
        .selections()
        .numbered(input.position(), input.from() + " where " + scope.overInput(condition));
  }
}
