package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.StandardDefinitions;
import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.sql.Token;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

final class PostgresDefinitions extends StandardDefinitions {
  private static final String COLUMN =
      """
      select domain_name is not null, collation_schema, collation_name from information_schema.columns
      where table_schema = ? and table_name = ? and column_name = ?""";

  PostgresDefinitions(Syntax syntax, Conversions conversions) {
    super(syntax, conversions);
  }

  @Override
  protected String tablesQuery() {
    return """
        select n.nspname, c.relname from pg_class c join pg_namespace n on n.oid = c.relnamespace
        where n.nspname = ? and c.relkind in ('r', 'p') and not c.relispartition""";
  }

  @Override
  protected List<String> parts(String written) {
    return Tokens.nameParts(written, syntax.lexicon()).stream().map(Token::foldedName).toList();
  }

  @Override
  public boolean isReserved(Session session, String word) {
    return session.exists(
        "pg_get_keywords() where catcode in ('R', 'T') and word = lower(?)", word);
  }

  @Override
  public boolean isSystemColumn(String name) {
    return List.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid").contains(name);
  }

  /** PostgreSQL would cut a longer name short in silence. */
  @Override
  public Optional<String> limitPassedBy(String name) {
    return Optional.of(LONGEST_NAME + " bytes")
        .filter(limit -> name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME);
  }

  @Override
  public SqlType decimal(int wholeDigits, int scale) {
    return PostgresTypes.NUMERIC;
  }

  /**
   * A new type would take a domain's checks with it, and resets the collation unless it is named.
   */
  @Override
  public Optional<String> widen(Session session, TableName table, String column, SqlType type) {
    return session
        .first(
            COLUMN,
            row -> {
              if (row.getBoolean(1)) {
                return Optional.<String>empty();
              }
              return Optional.of(
                  row.getString(3) == null
                      ? ""
                      : " collate "
                          + syntax.table(new TableName(row.getString(2), row.getString(3))));
            },
            table.schema(),
            table.name(),
            column)
        .flatMap(Function.identity())
        .flatMap(
            collation -> super.widen(session, table, column, type).map(sql -> sql + collation));
  }
}
