package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.mapping.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The SQL of a {@code sql} or {@code query} node. Rows are ordered by the query's own {@code order
 * by}, then by the input row that they come from, where there is one, and then by value.
 */
final class UserQuery {
  private static final String ORIGIN = "sl$origin";

  private final NodeScope scope;
  private final String written;
  private final String query;
  private final QueryOutline outline;

  UserQuery(NodeScope scope, String written) {
    this.scope = scope;
    this.written = written;
    this.query = scope.flow().parameters().nested(scope.session(), written);
    this.outline = outline(query);
  }

  Select select(List<Ordering> order) {
    Optional<String> traced =
        outline
            .inputAlias()
            .filter(alias -> !scope.inputs().isEmpty())
            .map(
                alias ->
                    outline.selecting(
                        alias + "." + quote(NodeScope.POSITION) + " as " + quote(ORIGIN)))
            .map(sql -> overInput(sql, /* withPosition= */ true))
            .filter(this::accepted);
    String rows = traced.orElseGet(() -> overInput(query, /* withPosition= */ false));
    List<Column> columns = describe(scope.session(), rows);
    Fields all = Fields.of(columns, index -> "q." + quote(columns.get(index).name()));
    Fields visible =
        new Fields(
            all.all().stream()
                .filter(field -> !List.of(NodeScope.POSITION, ORIGIN).contains(field.name()))
                .toList());

    if (outline.dependsOnOrder()) {
      rows = withoutTies(rows, columns, traced.isPresent() ? List.of(quote(ORIGIN)) : List.of());
    }
    String from = "(" + rows + ") q";
    if (order.isEmpty() && outline.hasOrderBy()) {
      return visible.selections().at(scope.syntax().arrivalNumber(), from);
    }
    String origin = traced.isPresent() ? "q." + quote(ORIGIN) + ", " : "";
    return visible.selections().numbered(origin + scope.order().total(order, visible), from);
  }

  /** Adds every column that can be sorted to the query's own order, after {@code first}. */
  private String withoutTies(String rows, List<Column> columns, List<String> first) {
    List<String> keys = new ArrayList<>(first);
    List<String> exactKeys = new ArrayList<>();
    for (int index = 0; index < columns.size(); index++) {
      Column column = columns.get(index);
      if (column.type().kind() != Kind.OTHER) {
        keys.add(String.valueOf(index + 1));
      }
      if (column.type().kind() == Kind.TEXT) {
        scope
            .syntax()
            .exactSortKey(outline.qualifierOf(column.name()) + quote(column.name()))
            .ifPresent(exactKeys::add);
      }
    }
    String sorted = outline(rows).sortedAlsoBy(keys);
    keys.addAll(exactKeys);
    String exactlySorted = outline(rows).sortedAlsoBy(keys);
    return exactKeys.isEmpty() || !accepted(exactlySorted) ? sorted : exactlySorted;
  }

  /**
   * Only the database can tell whether an addition fits the user's query: the input's position does
   * not beside an aggregate. It is asked in a session of its own, as a refusal ends a transaction.
   */
  private boolean accepted(String sql) {
    try {
      scope.session().database().read(session -> describe(session, sql));
      return true;
    } catch (DatabaseException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        throw e;
      }
      return false;
    }
  }

  private String overInput(String sql, boolean withPosition) {
    if (scope.inputs().isEmpty()) {
      return sql;
    }
    return outline(sql)
        .with("input as (" + scope.namedForQuery(written, withPosition).query() + ")");
  }

  /** As a subquery, in which a database may give unnamed columns other names. */
  private static List<Column> describe(Session session, String sql) {
    return session.dialect().catalog().describe(session, "select * from (" + sql + ") q");
  }

  private QueryOutline outline(String sql) {
    return new QueryOutline(sql, scope.syntax().lexicon());
  }

  private String quote(String name) {
    return scope.syntax().quote(name);
  }
}
