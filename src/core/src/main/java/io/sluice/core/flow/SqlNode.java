package io.sluice.core.flow;

import io.sluice.core.database.Session;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.OrderedValues;
import io.sluice.core.sql.SqlText;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query over the table {@code input}. */
record SqlNode(String sql) implements Node {

  static final NodeKind KIND =
      NodeKind.from("sql", node -> new SqlNode(node.required("sql").sql()));

  @Override
  public Collection<String> ingredients() {
    return List.of(sql);
  }

  @Override
  public Collection<String> sqlWithParameters() {
    return List.of(sql);
  }

  @Override
  public boolean combinesRows() {
    return true;
  }

  @Override
  public Order order(@Nullable Lexicon lexicon) {
    if (lexicon == null || new QueryOutline(sql, lexicon).hasOrderBy()) {
      return Order.OWN;
    }
    return new QueryOutline(sql, lexicon).inputAlias().isPresent() ? Order.INPUT : Order.NONE;
  }

  @Override
  public boolean isRowWise(NodeScope scope, int input) {
    return false;
  }

  @Override
  public boolean isOpaque() {
    return true;
  }

  @Override
  public List<String> handedOn(String column, Source.Flow input, Lexicon lexicon) {
    return Lineage.under(new OrderedValues(SqlText.of(sql, lexicon)).aliases(), column)
        .orElse(List.of(column));
  }

  @Override
  public List<String> reworkedInto(String column, Lexicon lexicon) {
    return Lineage.under(new OrderedValues(SqlText.of(sql, lexicon)).textsByAlias(), column)
        .orElse(List.of());
  }

  @Override
  public OrderedColumns.Uses ordered(Session session) {
    OrderedValues values = OrderedColumns.read(session, sql);
    return new OrderedColumns.Uses(values.orderedByQuery(), values.reworkedByQuery(), false);
  }

  @Override
  public Select select(NodeScope scope) {
    return new UserQuery(scope, sql).select(List.of());
  }
}
