package io.sluice.core.flow;

import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.NodeKinds;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Source;
import io.sluice.spi.yaml.Section;
import java.util.List;

/** Every kind of flow node. */
public final class Nodes implements NodeKinds {

  private static final List<NodeKind> KINDS =
      List.of(
          UnionNode.KIND,
          JoinNode.KIND,
          AggregateNode.KIND,
          RankNode.KIND,
          SortNode.KIND,
          FilterNode.KIND,
          ExpressionNode.KIND,
          RouteNode.KIND,
          NormalizeNode.KIND,
          MaskNode.KIND,
          SqlNode.KIND,
          ExpressionNode.PROCEDURE,
          CodeNode.KIND,
          SequenceNode.KIND,
          LookupNode.KIND,
          ParseNode.KIND,
          HttpNode.KIND,
          XmlNode.KIND);

  @Override
  public List<NodeKind> all() {
    return KINDS;
  }

  @Override
  public Operation reading(Source source, Section node) {
    List<String> optional = node.or("optional", NameReader::columns, List.of());
    return source
        .text()
        .<Operation>map(options -> new FileNode(source, options, optional))
        .orElseGet(
            () ->
                new TableNode(source, node.or("order_by", NameReader::order, List.of()), optional));
  }
}
