package io.sluice.core.flow;

import io.sluice.core.database.Session;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Ordering;
import io.sluice.spi.yaml.Section;
import java.util.List;
import java.util.stream.Stream;

/** The first rows of each group. */
record RankNode(List<Ordering> by, long top, List<String> groupBy) implements GroupingNode {

  static final NodeKind KIND = NodeKind.from("rank", RankNode::read, "group_by");

  private static RankNode read(Section node) {
    Section rank = node.required("rank").section("by", "top");
    return new RankNode(
        NameReader.order(rank.required("by")),
        rank.required("top").whole(1, LARGEST_NUMBER),
        GroupingNode.groupBy(node));
  }

  @Override
  public OrderedColumns.Uses ordered(Session session) {
    return OrderedColumns.Uses.of(by);
  }

  @Override
  public Select select(NodeScope scope) {
    Fields input = scope.input().fields("i");
    String partition = groupBy.isEmpty() ? "" : "partition by " + keys(input);
    String best =
        scope.input().firstOfEach(partition + " order by " + scope.order().total(by, input), top);
    List<Ordering> order = Stream.concat(groupOrder().stream(), by.stream()).toList();
    return input.selections().numbered(scope.order().total(order, input), best);
  }
}
