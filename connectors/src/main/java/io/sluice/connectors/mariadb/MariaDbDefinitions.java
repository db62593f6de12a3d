package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.StandardDefinitions;
import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Token;
import java.util.List;
import java.util.Optional;

final class MariaDbDefinitions extends StandardDefinitions {
  /** An index has up to 3,072 bytes, and a character up to four. Some are left for numbers. */
  private static final int CHARACTERS_IN_A_KEY = 760;

  MariaDbDefinitions(Syntax syntax, Conversions conversions) {
    super(syntax, conversions);
  }

  @Override
  protected String schemaQuery() {
    return "select database()";
  }

  @Override
  protected String tablesQuery() {
    return "select table_schema, table_name from information_schema.tables where table_schema = ? and table_type in ('BASE TABLE', 'SYSTEM VERSIONED')";
  }

  @Override
  protected List<String> parts(String written) {
    return Tokens.nameParts(written, written.contains("`") ? syntax.lexicon() : Lexicon.STANDARD)
        .stream()
        .map(Token::name)
        .toList();
  }

  @Override
  public SqlType inKey(SqlType type, int columns) {
    int most = CHARACTERS_IN_A_KEY / columns;
    int size = type.size() == 0 ? most : Math.min(type.size(), most);
    return switch (type.kind()) {
      case TEXT -> MariaDbTypes.of("varchar(" + size + ")", MariaDbTypes.collation(type));
      case BINARY -> MariaDbTypes.of("varbinary(" + size + ")");
      default -> type;
    };
  }

  /** MODIFY drops whatever it does not repeat, so all that follows the old type is repeated. */
  @Override
  public Optional<String> widen(Session session, TableName table, String column, SqlType type) {
    String old =
        session
            .first(
                "select column_type from information_schema.columns where table_schema = ? and table_name = ? and column_name = ?",
                row -> row.getString(1),
                table.schema(),
                table.name(),
                column)
            .orElseThrow();
    String start = syntax.quote(column) + " " + old;
    String wider = type.sql().replaceFirst(" collate .*", "");
    String kept = old.startsWith("timestamp") ? wider.replace("datetime", "timestamp") : wider;
    return session
        .first("show create table " + syntax.table(table), row -> row.getString(2))
        .stream()
        .flatMap(String::lines)
        .map(String::strip)
        .filter(line -> line.startsWith(start))
        .findFirst()
        .map(
            line ->
                "alter table %s modify %s %s%s"
                    .formatted(
                        syntax.table(table),
                        syntax.quote(column),
                        kept,
                        line.substring(start.length()).replaceFirst(",$", "")));
  }
}
