package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Catalog;
import io.sluice.core.database.Column;
import io.sluice.core.database.Commits;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.sql.Token;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

final class PostgresCatalog implements Catalog {
  private static final Set<String> OWN_TRANSACTION =
      Set.of("begin", "start", "commit", "rollback", "abort", "vacuum");

  /** What a type's modifier adds to the length, or to the precision and scale, that it holds. */
  private static final int MODIFIER_OFFSET = 4;

  private final Syntax syntax;
  private final InputCheck inputCheck;

  PostgresCatalog(Syntax syntax, InputCheck inputCheck) {
    this.syntax = syntax;
    this.inputCheck = inputCheck;
  }

  @Override
  public Optional<TableShape> find(Session session, String written) {
    return quoted(session, written).flatMap(new PostgresTableReader(session, syntax)::read);
  }

  @Override
  public Optional<TableName> nameOf(Session session, String written) {
    return quoted(session, written).flatMap(new PostgresTableReader(session, syntax)::name);
  }

  private Optional<String> quoted(Session session, String written) {
    List<String> parts =
        Tokens.nameParts(written, syntax.lexicon()).stream().map(Token::foldedName).toList();
    if (parts.size() == 3) {
      boolean here = session.number("select (current_database() = ?)::int", parts.get(0)) == 1;
      parts = here ? parts.subList(1, 3) : List.of();
    }
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(parts.stream().map(syntax::quote).collect(Collectors.joining(".")));
  }

  @Override
  public List<Column> describe(Session session, String query) {
    List<String> names = new ArrayList<>();
    List<String> types = new ArrayList<>();
    try (Statement statement = session.connection().createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet none =
          statement.executeQuery(
              "select * from (%s) q limit 0".formatted(inputCheck.withoutFunction(query)))) {
        ResultSetMetaData columns = none.getMetaData();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          int type = none.unwrap(PgResultSet.class).getColumnOID(i);
          names.add(columns.getColumnLabel(i));
          types.add(
              "format_type(%s, %s)"
                  .formatted(Integer.toUnsignedString(type), modifier(type, columns, i)));
        }
      }
    } catch (SQLException e) {
      throw session.failure(e);
    }
    List<SqlType> found =
        session.list(
            "select unnest(array[%s]::text[])".formatted(String.join(", ", types)),
            row -> PostgresTypes.of(row.getString(1)));
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Column(names.get(i), found.get(i)))
        .toList();
  }

  @Override
  public boolean commitsByItself(String statement) {
    List<List<Token>> statements = Tokens.statements(statement, syntax.lexicon());
    boolean endClosesBody = statements.stream().anyMatch(tokens -> Tokens.has(tokens, "atomic"));
    return statements.stream()
        .filter(tokens -> !(tokens.get(0).is("rollback") && Tokens.has(tokens, "to")))
        .anyMatch(
            tokens ->
                Tokens.startsWithAny(tokens, OWN_TRANSACTION)
                    || (tokens.get(0).is("end") && !endClosesBody));
  }

  @Override
  public Optional<Commits> commits() {
    return Optional.of(new PostgresCommits());
  }

  /** Puts together again the type modifier that the driver has taken apart. */
  private static int modifier(int type, ResultSetMetaData columns, int column) throws SQLException {
    int precision = columns.getPrecision(column);
    boolean limited = precision > 0 && precision < Integer.MAX_VALUE;
    return switch (type) {
      case Oid.VARCHAR, Oid.BPCHAR -> limited ? precision + MODIFIER_OFFSET : -1;
      case Oid.NUMERIC ->
          limited ? (precision << 16 | (columns.getScale(column) & 0x7ff)) + MODIFIER_OFFSET : -1;
      case Oid.TIME, Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> columns.getScale(column);
      default -> -1;
    };
  }
}
