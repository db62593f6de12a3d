package io.sluice.core.flow;

import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Repeatability;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Section;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node that computes over groups of rows, and gives them in the order of their keys. */
interface GroupingNode extends Node {

  static List<String> groupBy(Section node) {
    return node.or("group_by", NameReader::columns, List.of());
  }

  /** Without any, all rows are one group. */
  List<String> groupBy();

  default List<Ordering> groupOrder() {
    return groupBy().stream().map(column -> new Ordering(column, false)).toList();
  }

  /** The SQL list of the columns that form the groups. */
  default String keys(Fields input) {
    return Sql.list(input.get(groupBy()).stream().map(Field::sql).toList());
  }

  @Override
  default boolean isRowWise(NodeScope scope, int input) {
    return false;
  }

  @Override
  default boolean combinesRows() {
    return true;
  }

  @Override
  default Optional<Repeatability> repeatability(String node) {
    return Optional.of(Repeatability.WITHOUT_TIES);
  }

  @Override
  default Order order(@Nullable Lexicon lexicon) {
    return Order.OWN;
  }
}
