package io.sluice.core.flow;

import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.spi.yaml.Value;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One row for each group. */
record AggregateNode(Map<String, String> computed, List<String> groupBy) implements GroupingNode {

  static final NodeKind KIND =
      NodeKind.from(
          "aggregate",
          node ->
              new AggregateNode(
                  NameReader.bySomeColumns(node.required("aggregate"), Value::sql),
                  GroupingNode.groupBy(node)),
          "group_by");

  @Override
  public Collection<String> ingredients() {
    return Stream.concat(computed.values().stream(), groupBy.stream()).toList();
  }

  @Override
  public List<String> handedOn(String column, Source.Flow input, Lexicon lexicon) {
    return Lineage.isAmong(computed.keySet(), column) || Lineage.isAmong(groupBy, column)
        ? GroupingNode.super.handedOn(column, input, lexicon)
        : List.of();
  }

  @Override
  public Select select(NodeScope scope) {
    NodeScope.Named input = scope.named(computed.values());
    Selections output = new Fields(input.fields().get(groupBy)).selections();
    computed.forEach((name, sql) -> output.add(name, scope.overInput(sql)));
    Select groups =
        output.at(
            "1", input.from() + (groupBy.isEmpty() ? "" : " group by " + keys(input.fields())));
    Relation grouped = groups.view(groups.describe(scope.session()));
    return scope.order().of(grouped.fields("g"), grouped.as("g"), groupOrder());
  }
}
