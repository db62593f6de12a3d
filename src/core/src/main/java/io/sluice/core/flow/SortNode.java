package io.sluice.core.flow;

import io.sluice.core.database.Session;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Repeatability;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Orders rows, and with {@code distinct} keeps one of each. */
record SortNode(List<Ordering> by, boolean distinct) implements Node {

  static final NodeKind KIND =
      NodeKind.from(
          "sort",
          node -> new SortNode(NameReader.order(node.required("sort")), node.flag("distinct")),
          "distinct");

  @Override
  public Optional<Repeatability> repeatability(String node) {
    return Optional.of(Repeatability.WITHOUT_TIES).filter(label -> distinct);
  }

  @Override
  public Order order(@Nullable Lexicon lexicon) {
    return Order.OWN;
  }

  @Override
  public boolean isRowWise(NodeScope scope, int input) {
    return !distinct;
  }

  @Override
  public boolean takesBadRows() {
    return !distinct;
  }

  /** A sort loses no row: one that does not fit comes last, and its step rejects it. */
  @Override
  public OrderedColumns.Uses ordered(Session session) {
    return OrderedColumns.Uses.of(by).allowingMisfits();
  }

  @Override
  public Select select(NodeScope scope) {
    Fields input = scope.input().fields("i");
    RowOrder order = scope.order();
    if (!distinct) {
      return input
          .selections()
          .numbered(Sql.list(order.by(by, input)) + ", i.sl_row", scope.input().as("i"));
    }
    String copies = "partition by " + order.byValue(input) + " order by i.sl_row";
    // Rows that are equal may come from files with other gaps.
    return input
        .selections()
        .untag(Tag.GAPS)
        .numbered(order.total(by, input), scope.input().firstOfEach(copies, 1));
  }
}
