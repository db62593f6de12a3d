package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.StandardDefinitions;
import io.sluice.connectors.sql.TypeName;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import java.util.Optional;

final class SqliteDefinitions extends StandardDefinitions {
  private final String workSchema;

  SqliteDefinitions(Syntax syntax, Conversions conversions, String workSchema) {
    super(syntax, conversions);
    this.workSchema = workSchema;
  }

  @Override
  protected String schemaQuery() {
    return "select " + syntax.text(SqliteSyntax.MAIN);
  }

  @Override
  protected String tablesQuery() {
    return "select schema, name from pragma_table_list where schema = ? and type = 'table' and instr(name, 'sqlite_') <> 1 and instr(name, %s) <> 1"
        .formatted(syntax.text(workSchema + "_"));
  }

  @Override
  public Optional<TableName> nameOf(Session session, String written) {
    return super.nameOf(session, written).filter(name -> name.schema().equals(SqliteSyntax.MAIN));
  }

  /** No column can be widened later, so it gets no scale to which values would be rounded. */
  @Override
  public SqlType decimal(int wholeDigits, int scale) {
    SqlType sized =
        conversions.holding(
            TypeName.sized(SqlType.Kind.DECIMAL, "decimal", wholeDigits + scale, scale));
    return SqliteTypes.declared(TypeName.of(sized.sql()).words());
  }

  @Override
  public Optional<String> widen(Session session, TableName table, String column, SqlType type) {
    return Optional.empty();
  }
}
