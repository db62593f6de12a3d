package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.StandardDefinitions;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;

final class DuckDbDefinitions extends StandardDefinitions {
  DuckDbDefinitions(Syntax syntax, Conversions conversions) {
    super(syntax, conversions);
  }

  @Override
  protected String tablesQuery() {
    return "select schema_name, table_name from duckdb_tables() where database_name = current_database() and lower(schema_name) = lower(?)";
  }

  @Override
  public boolean isReserved(Session session, String word) {
    return session.exists(
        "duckdb_keywords() where keyword_category in ('reserved', 'type_function') and keyword_name = lower(?)",
        word);
  }

  /** A foreign key takes no database's name. */
  @Override
  protected String parent(TableName child, TableName parent) {
    return (child.schema().equals(parent.schema()) ? "" : syntax.quote(parent.schema()) + ".")
        + syntax.quote(parent.name());
  }
}
