package io.sluice.connectors.sql;

import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import java.util.List;
import java.util.stream.Collectors;

/** The work schema's statements that are the same everywhere. */
public abstract class StandardWorkspace implements Workspace {
  protected final Syntax syntax;
  protected final String schema;

  protected StandardWorkspace(Syntax syntax, String schema) {
    this.syntax = syntax;
    this.schema = schema;
  }

  @Override
  public void drop(Session session, TableName table) {
    session.execute("drop table if exists " + syntax.table(table));
  }

  @Override
  public List<TableName> tablesStartingWith(Session session, String prefix) {
    return session.list(tablesQuery(), row -> row.getString(1), schema).stream()
        .filter(name -> name.startsWith(prefix))
        .sorted()
        .map(name -> new TableName(schema, name))
        .toList();
  }

  /** A query for the names of the tables in the schema {@code ?}. */
  protected abstract String tablesQuery();

  /** Whether nearly each of the first rows sorts before one a little later. */
  protected final boolean startsSorted(Session session, TableName table, String column) {
    return session.number(
            """
            select 100 * avg(case when a.%2$s <= b.%2$s then 1 when a.%2$s > b.%2$s then 0 end)
            from %1$s a join %1$s b on b.%3$s = a.%3$s + 100 where a.%3$s <= 10000 and b.%3$s <= 10100"""
                .formatted(syntax.table(table), syntax.quote(column), ROW_NUMBER))
        >= 98;
  }

  protected final String definitions(List<Column> columns) {
    return columns.stream()
        .map(column -> syntax.quote(column.name()) + " " + column.type().sql())
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
