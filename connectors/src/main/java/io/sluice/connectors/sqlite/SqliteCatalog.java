package io.sluice.connectors.sqlite;

import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Catalog;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Token;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

final class SqliteCatalog implements Catalog {
  private static final Set<String> OWN_TRANSACTION =
      Set.of("attach", "begin", "commit", "detach", "end", "pragma", "rollback", "vacuum");
  private static final String VIEW = "sluice_described";

  private final SqliteSyntax syntax;
  private final Conversions conversions;
  private final String workSchema;

  SqliteCatalog(SqliteSyntax syntax, Conversions conversions, String workSchema) {
    this.syntax = syntax;
    this.conversions = conversions;
    this.workSchema = workSchema;
  }

  @Override
  public Optional<TableShape> find(Session session, String written) {
    List<String> parts =
        Tokens.nameParts(written, syntax.lexicon()).stream().map(Token::name).toList();
    if (parts.size() == 1) {
      return new SqliteTableReader(session, conversions).read(parts.get(0));
    }
    return parts.size() == 2 && List.of(SqliteSyntax.MAIN, workSchema).contains(parts.get(0))
        ? new SqliteTableReader(session, conversions)
            .read(SqliteSyntax.stored(new TableName(parts.get(0), parts.get(1))))
        : Optional.empty();
  }

  /** A view knows its columns' declared types, and the affinity of a cast. */
  @Override
  public List<Column> describe(Session session, String query) {
    session.execute("create temp view %s as %s".formatted(VIEW, query));
    try (PreparedStatement prepared = session.connection().prepareStatement(query)) {
      ResultSetMetaData results = prepared.getMetaData();
      return session.list(
          "select cid + 1, name, type from pragma_table_info('%s', 'temp')".formatted(VIEW),
          row -> {
            int column = row.getInt(1);
            // A view calls a column without a type a blob, and numbers the names that come twice.
            boolean hasNone =
                row.getString(3).equals("BLOB")
                    && !results.getColumnTypeName(column).equals("BLOB");
            return new Column(
                results.getColumnLabel(column),
                hasNone ? SqliteTypes.ANY : SqliteTypes.declared(row.getString(3)));
          });
    } catch (SQLException e) {
      throw session.failure(e);
    } finally {
      session.execute("drop view temp." + VIEW);
    }
  }

  @Override
  public boolean commitsByItself(String statement) {
    return Tokens.statements(statement, syntax.lexicon()).stream()
        // The END of a trigger's body follows a semicolon, too.
        .takeWhile(tokens -> !(tokens.get(0).is("create") && Tokens.has(tokens, "trigger")))
        .anyMatch(tokens -> Tokens.startsWithAny(tokens, OWN_TRANSACTION));
  }
}
