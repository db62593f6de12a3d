package io.sluice.core.flow;

import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Repeatability;
import io.sluice.spi.yaml.Section;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Numbers rows, going on from the last run. */
record SequenceNode(String column, long start) implements Node {

  static final NodeKind KIND =
      NodeKind.from(
          "sequence", node -> read(node.required("sequence").section("column", "start")), "was");

  private static SequenceNode read(Section sequence) {
    return new SequenceNode(
        sequence.required("column").text(),
        sequence.or("start", start -> start.whole(-LARGEST_NUMBER, LARGEST_NUMBER), 1L));
  }

  @Override
  public Optional<Counter> counter() {
    return Optional.of(new Counter(column, start));
  }

  @Override
  public Optional<Repeatability> repeatability(String node) {
    return Optional.of(Repeatability.WITHOUT_TIES);
  }

  @Override
  public Map<String, List<String>> made() {
    return Map.of(column, List.of());
  }

  @Override
  public Select select(NodeScope scope) {
    Fields input = scope.input().fields("i");
    String order = scope.repeatableOrder(input, "i.sl_row");
    String position = "row_number() over (order by " + order + ")";
    long first = scope.run() == null ? start : next(scope);
    // MySQL's row numbers have no sign, which only a subtraction gives them.
    Selections output =
        input
            .selections()
            .put(column, position + (first < 1 ? " - " + (1 - first) : " + (" + (first - 1) + ")"));
    return (order.equals("i.sl_row") ? output : output.untag(Tag.FROM))
        .at(position, scope.input().as("i"));
  }

  @Override
  public void finish(NodeScope scope, long rows) {
    if (!scope.running().isDryRun()) {
      new FlowStore(scope.session())
          .advance(scope.flow().mapping().name(), scope.node().name(), next(scope) + rows);
    }
  }

  private long next(NodeScope scope) {
    return new FlowStore(scope.session())
        .nextValue(scope.flow().mapping().name(), scope.node().name(), start);
  }
}
