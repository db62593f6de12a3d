package io.sluice.connectors.duckdb;

import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Catalog;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** DuckDB's names ignore letter case, even in quotes. */
final class DuckDbCatalog implements Catalog {
  private static final Set<String> OWN_TRANSACTION =
      Set.of("begin", "start", "commit", "end", "rollback", "abort", "checkpoint", "force");

  // Of two parts, the first is a schema or else the database.
  private static final String TABLE =
      """
      select schema_name, table_name, sql from (
        select database_name, schema_name, table_name, sql from duckdb_tables()
        union all select database_name, schema_name, view_name, null from duckdb_views())
      where database_name = $1 and lower(table_name) = lower($2) and (lower(schema_name) = lower($3)
        or (schema_name = current_schema() and $4))
      order by lower(schema_name) = lower($3) desc limit 1""";

  private final DuckDbSyntax syntax;

  DuckDbCatalog(DuckDbSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public Optional<TableShape> find(Session session, String written) {
    return locate(session, written).map(DuckDbTableReader::read);
  }

  @Override
  public Optional<TableName> nameOf(Session session, String written) {
    return locate(session, written).map(DuckDbTableReader::name);
  }

  private Optional<DuckDbTableReader> locate(Session session, String written) {
    List<String> parts =
        Tokens.nameParts(written, syntax.lexicon()).stream().map(Token::name).toList();
    int count = parts.size();
    boolean startsWithCatalog = count > 1 && parts.get(0).equalsIgnoreCase(syntax.catalog());
    if (count == 0 || (count == 3 && !startsWithCatalog)) {
      return Optional.empty();
    }
    return session.first(
        TABLE,
        row ->
            new DuckDbTableReader(
                session,
                syntax,
                new TableName(row.getString(1), row.getString(2)),
                row.getString(3)),
        syntax.catalog(),
        parts.get(count - 1),
        count > 1 ? parts.get(count - 2) : "",
        count == 1 || (count == 2 && startsWithCatalog));
  }

  @Override
  public List<Column> describe(Session session, String query) {
    return session.list(
        "describe (" + query + ")",
        row -> new Column(row.getString(1), DuckDbTypes.of(row.getString(2))));
  }

  @Override
  public boolean commitsByItself(String statement) {
    return Tokens.statements(statement, syntax.lexicon()).stream()
        .anyMatch(tokens -> Tokens.startsWithAny(tokens, OWN_TRANSACTION));
  }
}
